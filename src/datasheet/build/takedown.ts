import { coveringEntry } from '../../dataset/config/removed.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Entry, isFields } from '../../dataset/records/record.ts';
import type { Code, Finding } from '../../dataset/report/finding.ts';
import type { Lock } from '../../dataset/storage/formats/lock.ts';
import { heldOutLine, loadHeldOut } from '../figures/compute/held-out.ts';

/** A subset's row that is not in the corpus is among these, because it may be the id of a held-out or removed record. */
const PRIVACY_CODES: Code[] = [
  'removed-project',
  'held-out-overlap',
  'held-out-published',
  'author-metadata',
  'not-in-corpus',
];

/** Whether a finding means that something private would be published. Such a finding's message quotes no record. */
export function isAboutPrivacy({ code }: Finding): boolean {
  return PRIVACY_CODES.includes(code);
}

/**
 * Makes every pass skip the records of removed projects. They may remain in a file that cannot be rewritten, but must
 * not reach the outputs.
 */
export function withoutRemovedRecords(dataset: Dataset): Dataset {
  const test = ({ role }: Entry): boolean => coveringEntry(dataset.config.removed, role) !== undefined;
  return { ...dataset, skip: { roles: ['project', 'url'], test } };
}

/** Makes every pass skip the held-out records too, so that the outputs that a takedown writes name none. */
export async function withoutHeldOutRecords(dataset: Dataset): Promise<Dataset> {
  const heldOut = await loadHeldOut(dataset);
  const test = (entry: Entry): boolean => heldOutLine(heldOut, entry.role) !== undefined || !!dataset.skip?.test(entry);
  return { ...dataset, skip: { roles: ['project', 'url', 'fingerprint'], test } };
}

/** Returns the projects in the lock that match any of these `removed` entries. */
export function lockedProjectsMatching(entries: string[], lock: Lock | undefined): string[] {
  const projects = lock?.figures.byProject;
  return Object.keys(isFields(projects) ? projects : {}).filter((project) => coveringEntry(entries, { project }));
}
