import { openDataset } from '../../dataset/open.ts';
import type { BuildOptions, BuildReport } from '../../dataset/report/api.ts';
import { isPassing } from '../../dataset/report/finding.ts';
import { FetchResumeCache } from '../licenses/resume-cache.ts';
import { writePlan } from './plan/write.ts';
import { planBuild } from './plan-build.ts';
import { licenseSources } from './review-licenses.ts';
import { asTakedown, asWarnings, withoutRemovedRecords } from './takedown.ts';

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
  const opened = await openDataset(options);
  const dataset = isTakedown ? withoutRemovedRecords(asTakedown(opened)) : opened;
  const planned = await planBuild(dataset, { ...sources, base, mayBeEmpty, mayOverlap: force || isTakedown });

  const { plan, inTheWay, changes, figures, fetched, unanswered, unexplainedFields } = planned;
  const findings = isTakedown
    ? asWarnings(planned.findings, ({ code }) => code === 'removed-project')
    : planned.findings;
  const ok = isPassing(findings, strict && !isTakedown);
  const report = { ok, findings, changes, figures, fetched, unanswered, unexplainedFields };
  if (!ok && !isTakedown) return { ...report, written: [], deleted: [], keptAs: [] };

  if (!force) plan.notCompared.push(...inTheWay);
  const written = await writePlan(dataset.root, plan, force ? inTheWay : []);
  new FetchResumeCache(dataset.root).clear();
  return { ...report, ...written };
}
