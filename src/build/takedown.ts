import { type Config, loadConfig } from '../config/config.ts';
import type { Dataset } from '../dataset/open.ts';
import { coveringEntry, namePattern } from '../licenses/removed.ts';
import { isFields } from '../model/record.ts';
import type { Finding } from '../report/finding.ts';
import type { Source } from '../source/source.ts';
import { readLeniently } from '../source/source.ts';
import { type Lock, readLock } from '../stored/lock.ts';

/**
 * Marks a dataset as being in a takedown, which nothing may block. The effects are:
 * - a record dated after the snapshot moves the snapshot instead of failing (`figures/built-in/dates.ts`);
 * - a failing template or export gives a dash or a finding instead of an exception (`render/renderer.ts`);
 * - the outputs are written despite errors, and state no promise that is broken (`render/template/view.ts`).
 */
export function asTakedown(dataset: Dataset): Dataset {
  return { ...dataset, isTakedown: true };
}

/**
 * Makes every pass skip the records of removed projects. They may remain in a file that cannot be rewritten, but must
 * not reach the outputs.
 */
export function withoutRemovedRecords(dataset: Dataset): Dataset {
  return { ...dataset, skip: ({ role }) => coveringEntry(dataset.config.removed, role) !== undefined };
}

/** Downgrades findings to warnings for a takedown, except `removed-project` and those that `stillBlocks` accepts. */
export function asWarnings(findings: Finding[], stillBlocks: (finding: Finding) => boolean = () => false): Finding[] {
  return findings.map((each) =>
    each.code === 'removed-project' || stillBlocks(each) ? each : { ...each, severity: 'warning' },
  );
}

/**
 * Returns the projects that the staged commit takes down by adding to `removed`, or undefined if it is not a takedown.
 */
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
  const projects = lockedProjectsMatching(added, lock);
  // An entry that matches no published project removes nothing, so it must not relax the check.
  return lock && projects.length === 0 ? undefined : projects;
}

/** Returns the projects in the lock that match any of these `removed` entries. */
export function lockedProjectsMatching(entries: string[], lock: Lock | undefined): string[] {
  const projects = lock?.figures.byProject;
  return Object.keys(isFields(projects) ? projects : {}).filter((project) => coveringEntry(entries, { project }));
}

/**
 * Returns the drift findings whose file still names one of `projects`, in its path or its text. Committing such a file
 * would leave the takedown incomplete.
 */
export async function findingsStillNaming(
  findings: Finding[],
  projects: string[],
  source: Source,
): Promise<Set<Finding>> {
  const naming = new Set<Finding>();
  const pattern = namePattern(projects);
  for (const each of projects.length > 0 ? findings : []) {
    if (each.code !== 'drift' || each.file === undefined) continue;
    const text = `${each.file.replace('/', ' ')}\n${await readLeniently(source, each.file)}`;
    if (text.search(pattern) !== -1) naming.add(each);
  }
  return naming;
}
