import { resolve } from 'node:path';
import { Arrivals } from '../licenses/arrivals.ts';
import type { BuildOptions, BuildReport } from '../model/api.ts';
import { passes } from '../model/finding.ts';
import { writePlan } from '../plan/write.ts';
import { workTree } from '../source/work-tree.ts';
import { resolveMirror } from './licensing.ts';
import { prepare } from './prepare.ts';
import { openDataset } from './survey.ts';

/**
 * Writes the datasheet, the attribution, the licence texts and the lock. With an error among the
 * findings nothing is written. Rejects with a `DatasheetError` when the job cannot be done.
 */
export async function build(options: BuildOptions = {}): Promise<BuildReport> {
  const root = resolve(options.cwd ?? '.');
  const mirror = resolveMirror(root, options.mirror);
  const dataset = await openDataset(workTree(root), options.onProgress);
  const prepared = await prepare(dataset, {
    root,
    mirror,
    network: !options.offline,
    isCheck: false,
    mayOverlap: options.force ?? false,
  });

  const { findings, changes, figures, unanswered, unexplainedFields } = prepared;
  const ok = passes(findings, options.strict);
  const outcome = ok
    ? await writePlan(root, prepared.plan, prepared.inTheWay)
    : { written: [], deleted: [], keptAs: [] };
  if (ok) new Arrivals(root).clear();
  return {
    ok,
    findings,
    changes,
    figures,
    ...outcome,
    fetched: prepared.licensing.fetched,
    unanswered,
    unexplainedFields,
  };
}
