import { ATTRIBUTION_PAGES, DOCUMENTS } from '../../dataset/config/output-files.ts';
import type { BaseChoice } from '../../dataset/git/bases.ts';
import { openDataset, resolveMirror } from '../../dataset/open.ts';
import type { CheckOptions, Report } from '../../dataset/report/api.ts';
import { startChecks } from '../build/findings.ts';
import { comparePlan } from '../build/plan/compare.ts';
import { isHeldOutOverlap, planBuild } from '../build/plan-build.ts';
import { ordinaryRule } from '../build/rules.ts';
import { driftFindings } from './drift.ts';
import { leakFindings, privatePaths } from './private-paths.ts';
import type { Staged } from './staged.ts';
import type { StagedCheckCache } from './staged-check-cache.ts';

/**
 * Plans a build, and reports as drift anything that it would change. A staged check that passes is saved in `cache`.
 */
export async function compareOutputs(
  options: CheckOptions & BaseChoice & { cwd: string },
  staged?: Staged,
  cache?: StagedCheckCache,
): Promise<Report> {
  const mirror = resolveMirror(options);
  const opened = await openDataset(
    { ...options, onListed: startChecks },
    staged && { source: staged.source, isIndex: true },
  );
  const takedowns = staged && opened.config.removed.length > 0 ? await import('./staged-takedown.ts') : undefined;
  const takedown = staged && (await takedowns?.stagedTakedownRule(opened, staged));
  const rule = takedown ?? ordinaryRule(options.strict);
  const dataset = { ...opened, failures: rule.failures };
  // If there is a lock, an output without its marker is reported as drift instead of throwing as a user's file.
  const mayOverwrite = dataset.lock !== undefined && !takedown;
  const history = { base: options.base, merging: options.merging, ci: staged ? undefined : options.ci };
  const { external, compare, promises } = dataset.config;
  // An external or compared corpus is outside the index, and a takedown's result depends on HEAD, so those are not cached.
  const saveReport =
    external || Object.keys(compare).length > 0 || takedown
      ? undefined
      : await cache?.prepareToSave({ readsHistory: promises.appendOnly, privateFile: promises.heldOut || undefined });
  const paths = await privatePaths(dataset);
  const planned = await planBuild(dataset, { mirror, network: false, isCheck: true, rule, mayOverwrite, ...history });

  const { plan, changes, figures, missingTexts } = planned;
  // The attribution quotes copyright lines from the licence texts, so it cannot be compared while a text is lost.
  if (missingTexts.length > 0) plan.notCompared.push(DOCUMENTS.attribution, ATTRIBUTION_PAGES);
  const differences = await comparePlan(plan, dataset.source);
  const stalePaths = differences.map(({ path }) => path);
  const advice =
    staged && differences.length + missingTexts.length > 0
      ? await (await import('./staged.ts')).stagingAdvice(staged.checkout, dataset, plan, stalePaths)
      : undefined;
  // If the outputs are rebuilt but not staged, the licence texts need `git add`, not a fetch.
  const others = planned.findings.filter(({ code }) => !(advice?.isRebuilt && code === 'license-unfetched'));
  const drift = driftFindings(differences, planned, dataset.lock, advice?.remedy ?? 'Run `datasheet build`.');
  // A record whose licence is still to be identified is counted under no licence, so a diff would show wrong shares.
  // Beside an overlap or a leak, a diff could name the held-out project.
  const leaks = await leakFindings(dataset, paths, staged);
  const hidesDiffs = planned.awaitsIdentification || others.some(isHeldOutOverlap) || leaks.length > 0;
  const shown = hidesDiffs ? drift.map(({ diff: _, ...withoutDiff }) => withoutDiff) : drift;
  const { ok, findings } = await rule.judge([...leaks, ...shown, ...others]);
  const report = { ok, findings, changes, figures };
  if (report.ok && findings.every(({ code }) => code !== 'append-only-unchecked')) await saveReport?.(report, paths);
  return report;
}
