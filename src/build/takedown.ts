import { type Config, loadConfig } from '../config/config.ts';
import type { Dataset } from '../dataset/open.ts';
import { coveringEntry, namePattern } from '../licenses/removed.ts';
import { isFields } from '../model/record.ts';
import type { Finding } from '../report/finding.ts';
import type { Source } from '../source/source.ts';
import { readLeniently } from '../source/source.ts';
import { type Lock, readLock } from '../stored/lock.ts';

/**
 * Marks a dataset as being in a takedown, which nothing may block. Then:
 * - a record dated after the snapshot moves the snapshot (`figures/built-in/dates.ts`);
 * - a template or an export that fails leaves a dash or a finding (`render/renderer.ts`);
 * - the outputs are written although findings stand, and print no promise that those break (`template/view.ts`).
 */
export function asTakedown(dataset: Dataset): Dataset {
  return { ...dataset, isTakedown: true };
}

/** Removed records may still be in a file that cannot be rewritten. They must leave the outputs all the same. */
export function withoutRemovedRecords(dataset: Dataset): Dataset {
  return { ...dataset, skip: ({ role }) => coveringEntry(dataset.config.removed, role) !== undefined };
}

/** In a takedown, only the removed records themselves are errors, and whatever `stillBlocks` picks. */
export function asWarnings(findings: Finding[], stillBlocks: (finding: Finding) => boolean = () => false): Finding[] {
  return findings.map((each) =>
    each.code === 'removed-project' || stillBlocks(each) ? each : { ...each, severity: 'warning' },
  );
}

/** The projects that a staged commit takes down, or nothing if it adds no entry to `removed`. */
export async function stagedTakedown(
  config: Config,
  head: () => Promise<Source | undefined>,
): Promise<string[] | undefined> {
  const committed = config.removed.length > 0 ? await head() : undefined;
  if (!committed) return undefined;
  const before = await loadConfig(committed).catch(() => undefined);
  const added = config.removed.filter((entry) => before && !before.removed.includes(entry));
  if (added.length === 0) return undefined;
  const lock = await readLock(committed);
  const projects = creditedAmong(added, lock);
  // Barring a name that was never published takes nothing down, and so excuses nothing.
  return lock && projects.length === 0 ? undefined : projects;
}

/** The projects of the last build that some entries for `removed` cover. */
export function creditedAmong(entries: string[], lock: Lock | undefined): string[] {
  const projects = lock?.figures.byProject;
  return Object.keys(isFields(projects) ? projects : {}).filter((project) => coveringEntry(entries, { project }));
}

/** The stale outputs that still name one of those projects. Committing them would not be a takedown. */
export async function stillNaming(findings: Finding[], projects: string[], source: Source): Promise<Set<Finding>> {
  const naming = new Set<Finding>();
  const pattern = namePattern(projects);
  for (const each of projects.length > 0 ? findings : []) {
    if (each.code !== 'drift' || each.file === undefined) continue;
    const text = `${each.file.replace('/', ' ')}\n${await readLeniently(source, each.file)}`;
    if (text.search(pattern) !== -1) naming.add(each);
  }
  return naming;
}
