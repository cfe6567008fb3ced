import { openDataset } from '../../dataset/open.ts';
import type { BuildOptions, BuildReport } from '../../dataset/report/api.ts';
import { FetchResumeCache } from '../licenses/resume-cache.ts';
import { startChecks } from './findings.ts';
import { writePlan } from './plan/write.ts';
import { planBuild } from './plan-build.ts';
import { licenseSources } from './review-licenses.ts';
import { ordinaryRule, takedownRule } from './rules.ts';
import { withoutRemovedRecords } from './takedown.ts';

/** Options for the rebuild that follows an edit command. The public library does not expose them. */
export interface EditAllowances {
  mayBeEmpty?: boolean;
  isTakedown?: boolean;
}

/** The `build` command: opens the dataset, plans its outputs, and writes them unless a finding forbids that. */
export async function runBuild(
  options: BuildOptions,
  { mayBeEmpty, isTakedown = false }: EditAllowances = {},
): Promise<BuildReport> {
  const { force = false, strict, base } = options;
  const sources = licenseSources(options);
  const opened = await openDataset({ ...options, onListed: startChecks });
  const rule = isTakedown
    ? takedownRule((findings) => findings.filter(({ code }) => code === 'removed-project'))
    : ordinaryRule(strict);
  const dataset = { ...(isTakedown ? withoutRemovedRecords(opened) : opened), failures: rule.failures };
  const planned = await planBuild(dataset, { ...sources, base, rule, mayBeEmpty, mayOverwrite: force });

  const { plan, inTheWay, changes, figures, fetched, unanswered, unexplainedFields } = planned;
  const report = { ...(await rule.judge(planned.findings)), changes, figures, fetched, unanswered, unexplainedFields };
  if (!report.ok && !rule.writesDespiteErrors) return { ...report, written: [], deleted: [], keptAs: [] };

  if (!force) plan.notCompared.push(...inTheWay);
  const written = await writePlan(dataset.root, plan, force ? inTheWay : []);
  new FetchResumeCache(dataset.root).clear();
  return { ...report, ...written };
}
