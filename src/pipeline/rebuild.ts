import { resolve } from 'node:path';
import { Arrivals } from '../licenses/arrivals.ts';
import { coveringEntry } from '../licenses/removed.ts';
import type { BuildOptions, BuildReport } from '../model/api.ts';
import { passes } from '../model/finding.ts';
import { writePlan } from '../plan/write.ts';
import { workTree } from '../source/work-tree.ts';
import { openDataset } from './dataset.ts';
import { resolveMirror } from './licensing.ts';
import { type Preparation, prepare } from './prepare.ts';
import { excused } from './takedown.ts';

/** What an edit may tell the build that follows it. */
export type Occasion = Pick<Preparation, 'mayBeEmpty' | 'isTakedown'>;

/** `build`, with the allowances that only an edit may ask for, and that the library therefore does not offer. */
export async function rebuild(options: BuildOptions, occasion: Occasion = {}): Promise<BuildReport> {
  const { force = false, offline, strict, base } = options;
  const { isTakedown = false } = occasion;
  const root = resolve(options.cwd ?? '.');
  const mirror = resolveMirror(root, options.mirror);
  const dataset = await openDataset(workTree(root), options);
  // Removed records that are still in a file which cannot be rewritten must leave the outputs all the same.
  if (isTakedown) dataset.without = ({ role }) => coveringEntry(dataset.config.removed, role) !== undefined;
  const prepared = await prepare(dataset, {
    root,
    mirror,
    network: !offline,
    isCheck: false,
    base,
    mayOverlap: force || isTakedown,
    ...occasion,
  });

  const { plan, inTheWay, changes, figures, fetched, unanswered, unexplainedFields } = prepared;
  const findings = isTakedown ? excused(prepared.findings) : prepared.findings;
  const ok = passes(findings, strict && !isTakedown);
  if (!force) plan.unknown.push(...inTheWay);
  const outcome =
    ok || isTakedown ? await writePlan(root, plan, force ? inTheWay : []) : { written: [], deleted: [], keptAs: [] };
  if (ok || isTakedown) new Arrivals(root).clear();
  return {
    ok,
    findings,
    changes,
    figures,
    ...outcome,
    fetched,
    unanswered,
    unexplainedFields,
  };
}
