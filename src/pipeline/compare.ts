import type { CheckOptions, Report } from '../model/api.ts';
import { passes } from '../model/finding.ts';
import { ATTRIBUTION_PAGES, DOCUMENTS } from '../model/plan.ts';
import { comparePlan } from '../plan/compare.ts';
import { headSource } from '../source/head.ts';
import { workTree } from '../source/work-tree.ts';
import { openDataset } from './dataset.ts';
import { driftFindings } from './drift.ts';
import { resolveMirror } from './licensing.ts';
import type { Passes } from './passed.ts';
import { prepare } from './prepare.ts';
import type { Staged } from './staged.ts';
import { excused, stagedTakedown, stillNaming } from './takedown.ts';

/** Fails if a build would change anything. `memory` is told of a staged check that passes. */
export async function compareOutputs(
  options: CheckOptions & { cwd: string },
  staged?: Staged,
  memory?: Passes,
): Promise<Report> {
  const root = options.cwd;
  const mirror = resolveMirror(root, options.mirror);
  const dataset = await openDataset(staged?.source ?? workTree(root), options, staged && workTree(root));
  const takedown = staged && (await stagedTakedown(dataset.config, () => headSource(root)));
  const isTakedown = takedown !== undefined;
  // Once there has been a build, an output that has lost its marker is drift like any other.
  const mayOverlap = dataset.lock !== undefined || isTakedown;
  const history = { base: options.base, ci: staged ? undefined : options.ci };
  const { external, promises } = dataset.config;
  // An external corpus is on the disk, and a takedown passes only against the commit before it.
  const remember =
    external || isTakedown
      ? undefined
      : await memory?.expect({ readsHistory: promises.appendOnly, privateFile: promises.heldOut || undefined });
  const prepared = await prepare(dataset, {
    root,
    mirror,
    network: false,
    isCheck: true,
    mayOverlap,
    isTakedown,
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
    findings = excused(findings, (each) => naming.has(each));
  }
  const report = { ok: passes(findings, options.strict && !isTakedown), findings, changes, figures };
  if (report.ok && findings.every(({ code }) => code !== 'append-only-unchecked')) await remember?.(report);
  return report;
}
