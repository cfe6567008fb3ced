// Tests may load a built or an installed copy of the project, and not the files that the fix changes. They then fail on
// the fix, or pass without it, for a reason that says nothing of the record.

import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { distinct } from '../../../../dataset/text/order.ts';
import { listed } from '../../../../dataset/text/phrases.ts';
import type { Prepared, Reference, TreeReport } from '../../../run/environment.ts';
import { outcomesIn } from '../../../run/outcomes.ts';
import { pathKinds } from '../tests/paths.ts';

const NOT_CODE = ')( this file is meant not to compile\n';

/**
 * Wraps an environment so that its tests have not run unless they load the changed source. A test that passes on the
 * reference and fails on another tree proves that they do. Only for want of one is there a run with that source spoilt.
 */
export async function requireLoadedSource(
  prepared: Prepared,
  { history, tree, files, changed }: Reference,
): Promise<Prepared> {
  const { control } = prepared;
  const kindOf = pathKinds(files);
  const sources = changed.filter((path) => kindOf(path) === 'source' && files.includes(path));
  const judged = control.tests.filter(({ status }) => status === 'passed' || status === 'failed');
  if (sources.length === 0 || judged.length === 0) return prepared;

  const differs = (report: TreeReport): boolean => {
    const outcomeOf = outcomesIn(report);
    return judged.some((test) => outcomeOf(test).status !== test.status);
  };
  const loadsSource = memoized(async () => {
    let spoilt = tree;
    for (const path of sources) spoilt = await history.withFile(spoilt, path, NOT_CODE);
    const report = await prepared.run(spoilt, {
      files: distinct(judged.map(({ file }) => file)),
      names: judged.map(({ id }) => id),
    });
    const outcomeOf = outcomesIn(report);
    return differs(report) || judged.some((test) => /Syntax|pars(e|ing)|Transform|compile/i.test(outcomeOf(test).why));
  }, String);
  const why = `the tests do not load ${listed(sources, { limit: 3, joiner: 'or' })}, and may load a built or installed copy`;
  const withoutResults = (report: TreeReport): TreeReport => ({
    ...report,
    tests: report.tests.map((test) => ({ ...test, status: 'not-run', why })),
  });

  const isAllFailed = judged.every(({ status }) => status === 'failed');
  if (isAllFailed) return (await loadsSource()) ? prepared : { ...prepared, control: withoutResults(control) };
  let isProved = false;
  return {
    ...prepared,
    async run(other, ...rest) {
      const report = await prepared.run(other, ...rest);
      if (other === tree || isProved) return report;
      isProved = differs(report) || (await loadsSource());
      return isProved ? report : withoutResults(report);
    },
  };
}
