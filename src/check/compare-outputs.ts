import { planBuild } from '../build/plan-build.ts';
import { asTakedown, asWarnings, stagedTakedown, stillNaming } from '../build/takedown.ts';
import { openDataset, resolveMirror } from '../dataset/open.ts';
import { ATTRIBUTION_PAGES, DOCUMENTS } from '../model/plan.ts';
import { comparePlan } from '../plan/compare.ts';
import type { CheckOptions, Report } from '../report/api.ts';
import { isPassing } from '../report/finding.ts';
import { headSource } from '../source/head.ts';
import { driftFindings } from './drift.ts';
import type { Staged } from './staged.ts';
import type { StagedCheckCache } from './staged-check-cache.ts';

/** Fails if a build would change anything. `memory` is told of a staged check that passes. */
export async function compareOutputs(
  options: CheckOptions & { cwd: string },
  staged?: Staged,
  memory?: StagedCheckCache,
): Promise<Report> {
  const root = options.cwd;
  const mirror = resolveMirror(options);
  const opened = await openDataset(options, staged && { source: staged.source, isIndex: true });
  const takedown = staged && (await stagedTakedown(opened.config, () => headSource(root)));
  const isTakedown = takedown !== undefined;
  const dataset = isTakedown ? asTakedown(opened) : opened;
  // Once there has been a build, an output that has lost its marker is drift like any other.
  const mayOverlap = dataset.lock !== undefined || isTakedown;
  const history = { base: options.base, ci: staged ? undefined : options.ci };
  const { external, promises } = dataset.config;
  // An external corpus is on the disk, and a takedown passes only against the commit before it.
  const remember =
    external || isTakedown
      ? undefined
      : await memory?.expect({ readsHistory: promises.appendOnly, privateFile: promises.heldOut || undefined });
  const prepared = await planBuild(dataset, {
    mirror,
    network: false,
    isCheck: true,
    mayOverlap,
    ...history,
  });

  const { plan, changes, figures, lost } = prepared;
  // Without a text's bytes, the copyright lines that the attribution should quote are not known.
  if (lost.length > 0) plan.unknown.push(DOCUMENTS.attribution, ATTRIBUTION_PAGES);
  const differences = await comparePlan(plan, dataset.source);
  const advice =
    differences.length + lost.length > 0
      ? await staged?.advise(
          dataset,
          plan,
          differences.map(({ path }) => path),
        )
      : undefined;
  // Texts that only wait for `git add` need no fetch.
  const others = prepared.findings.filter(({ code }) => !(advice?.isRebuilt && code === 'license-unfetched'));
  let findings = [
    ...driftFindings(differences, prepared, dataset.lock, advice?.remedy ?? 'Run `datasheet build`.'),
    ...others,
  ];
  if (takedown) {
    const naming = await stillNaming(findings, takedown, dataset.source);
    findings = asWarnings(findings, (each) => naming.has(each));
  }
  const report = { ok: isPassing(findings, options.strict && !isTakedown), findings, changes, figures };
  if (report.ok && findings.every(({ code }) => code !== 'append-only-unchecked')) await remember?.(report);
  return report;
}
