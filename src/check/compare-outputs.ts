import { planBuild } from '../build/plan-build.ts';
import { asTakedown, asWarnings, findingsStillNaming, stagedTakedown } from '../build/takedown.ts';
import { type Dataset, openDataset, resolveMirror } from '../dataset/open.ts';
import { ATTRIBUTION_PAGES, DOCUMENTS } from '../model/plan.ts';
import { comparePlan } from '../plan/compare.ts';
import type { CheckOptions, Report } from '../report/api.ts';
import { isPassing } from '../report/finding.ts';
import type { BaseChoice } from '../source/bases.ts';
import { headSource } from '../source/head.ts';
import type { Source } from '../source/source.ts';
import { driftFindings } from './drift.ts';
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
  const opened = await openDataset(options, staged && { source: staged.source, isIndex: true });
  const removedProjects = staged && (await stagedTakedown(opened.config, () => datasetAtHead(opened)));
  const isTakedown = removedProjects !== undefined;
  const dataset = isTakedown ? asTakedown(opened) : opened;
  // If there is a lock, an output without its marker is reported as drift instead of throwing as a user's file.
  const mayOverlap = dataset.lock !== undefined || isTakedown;
  const history = { base: options.base, merging: options.merging, ci: staged ? undefined : options.ci };
  const { external, compare, promises } = dataset.config;
  // An external or compared corpus is outside the index, and a takedown's result depends on HEAD, so those are not cached.
  const saveReport =
    external || Object.keys(compare).length > 0 || isTakedown
      ? undefined
      : await cache?.prepareToSave({ readsHistory: promises.appendOnly, privateFile: promises.heldOut || undefined });
  const planned = await planBuild(dataset, {
    mirror,
    network: false,
    isCheck: true,
    mayOverlap,
    ...history,
  });

  const { plan, changes, figures, missingTexts } = planned;
  // The attribution quotes copyright lines from the licence texts, so it cannot be compared while a text is lost.
  if (missingTexts.length > 0) plan.notCompared.push(DOCUMENTS.attribution, ATTRIBUTION_PAGES);
  const differences = await comparePlan(plan, dataset.source);
  const stalePaths = differences.map(({ path }) => path);
  const advice =
    differences.length + missingTexts.length > 0 ? await staged?.advise(dataset, plan, stalePaths) : undefined;
  // If the outputs are rebuilt but not staged, the licence texts need `git add`, not a fetch.
  const others = planned.findings.filter(({ code }) => !(advice?.isRebuilt && code === 'license-unfetched'));
  const drift = driftFindings(differences, planned, dataset.lock, advice?.remedy ?? 'Run `datasheet build`.');
  // A record whose licence is still to be identified is counted under no licence, so a diff would show wrong shares.
  const shown = planned.awaitsIdentification ? drift.map(({ diff: _, ...withoutDiff }) => withoutDiff) : drift;
  let findings = [...shown, ...others];
  if (removedProjects) {
    const naming = await findingsStillNaming(findings, removedProjects, dataset.source);
    findings = asWarnings(findings, (each) => naming.has(each));
  }
  const report = { ok: isPassing(findings, options.strict && !isTakedown), findings, changes, figures };
  if (report.ok && findings.every(({ code }) => code !== 'append-only-unchecked')) await saveReport?.(report);
  return report;
}

/** Opens HEAD's version of the dataset, even in another folder. Otherwise a move would make old `removed` entries look new. */
async function datasetAtHead(dataset: Dataset): Promise<Source | undefined> {
  const head = await headSource(dataset.root);
  return head && (await import('../dataset/find-dataset.ts')).findDataset(head, dataset);
}
