// Checks the `heldOut` promise: no public record may share a project or a fingerprint with the private held-out file.

import type { Config } from '../../../dataset/config/config.ts';
import { parseProject, withoutComment } from '../../../dataset/config/project-address.ts';
import { normalizedPattern } from '../../../dataset/corpus/glob.ts';
import { eachPiece, openCorpusFile } from '../../../dataset/corpus/open.ts';
import { roleReader } from '../../../dataset/corpus/roles.ts';
import { reportFailure } from '../../../dataset/failures.ts';
import type { Source } from '../../../dataset/git/source.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { type Collector, readingOnly } from '../../../dataset/records/collector.ts';
import { projectAt, projectKey } from '../../../dataset/records/project.ts';
import type { Entry, Role } from '../../../dataset/records/record.ts';
import { recordDigest } from '../../../dataset/records/record-digest.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { Decisions } from '../../../dataset/storage/formats/decisions.ts';
import { SALT_FILE } from '../../../dataset/storage/formats/salt.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { counted } from '../../../dataset/text/phrases.ts';
import { byPosition, type Position } from '../../../dataset/text/position.ts';
import type { Coverage } from '../coverage.ts';

/**
 * Maps each project and fingerprint in the private held-out file (keyed as by `keysOf`) to the first line that has it.
 */
export type HeldOut = Map<string, number>;

/** How the records compare with the held-out file. A mark is a short hash that identifies a record. */
export interface HeldOutState {
  /** The marks of the records that were compared and do not overlap. */
  passed: string[];
  /** The records that could not be compared, because the private file is absent. */
  unseen: { mark: string; position: Position }[];
  overlaps: { role: string; position: Position; privateLine: number }[];
}

export interface HeldOutResult {
  /** The mark of each public record that has passed the check. The lock stores these. */
  passed: string[];
  /** How many records have never been compared with the private file. */
  unchecked: number;
  findings: Finding[];
}

/** Records repeat their projects and URLs, so the keys of this many are remembered. */
const REMEMBERED_KEYS = 1 << 16;
const keyOfProject = memoized((project: string) => `project\0${projectKey(project)}`, String, REMEMBERED_KEYS);
const keysOfUrl = memoized((url: string) => keysOf({ role: { project: projectAt(url) } }), String, REMEMBERED_KEYS);

function keysOf({ role: { project, fingerprint } }: Pick<Entry, 'role'>): string[] {
  const keys = project ? [keyOfProject(project)] : [];
  if (fingerprint) keys.push(`fingerprint\0${fingerprint}`);
  return keys;
}

/** Finds the key that a record shares with the held-out file. A short project name may hide a held-out project's URL. */
function sharedKey(
  heldOut: HeldOut | undefined,
  role: Entry['role'],
  keys: string[] = keysOf({ role }),
): string | undefined {
  if (!heldOut) return undefined;
  const isHeldOut = (key: string): boolean => heldOut.has(key);
  return keys.find(isHeldOut) ?? (role.url ? keysOfUrl(role.url).find(isHeldOut) : undefined);
}

/** Returns the first line of the held-out file that has a record's project or fingerprint, if any has. */
export function heldOutLine(heldOut: HeldOut | undefined, role: Entry['role']): number | undefined {
  return heldOut?.get(sharedKey(heldOut, role) ?? '');
}

export function isHeldOutProject(heldOut: HeldOut | undefined, project: string | undefined): boolean {
  return heldOutLine(heldOut, { project }) !== undefined;
}

/** Like `isHeldOutProject`, for an entry of the list of projects to mine, which may be a URL. */
export function isHeldOutEntry(heldOut: HeldOut | undefined, entry: string, { licenses }: Config): boolean {
  return isHeldOutProject(heldOut, parseProject(withoutComment(entry), licenses.protocols)?.name);
}

export function heldOutProjects(heldOut: HeldOut | undefined): string[] {
  return Array.from(heldOut?.keys() ?? []).flatMap((key) => /^project\0(.*)/s.exec(key)?.[1] ?? []);
}

/** Several stages need the held-out file, which is read once for each opened dataset. */
const loaded = new WeakMap<Source, Promise<HeldOut | undefined>>();

/**
 * Reads a dataset's held-out file, from the work tree even for a staged check, since it is never in git. Returns
 * undefined if there is none. That is also the stand-in for a damaged one.
 */
export async function loadHeldOut({ root, source, config, failures }: Dataset): Promise<HeldOut | undefined> {
  const file = config.promises.heldOut;
  if (!file) return undefined;
  if (!loaded.has(source)) loaded.set(source, readHeldOut(workTree(root), normalizedPattern(file), config));
  return loaded.get(source)?.catch((error) => reportFailure(failures, error));
}

/** Reads the projects and fingerprints of the private held-out file. Returns undefined if the file is absent. */
export async function readHeldOut(disk: Source, file: string, config: Config): Promise<HeldOut | undefined> {
  const heldOut: HeldOut = new Map();
  let isEmpty = true;
  const withRoles = roleReader(config, undefined, ['project', 'url', 'fingerprint']);
  try {
    const opened = await openCorpusFile(disk, file, config);
    if (!opened) return undefined;
    for await (const { fields, line } of eachPiece(opened)) {
      if (fields) isEmpty = false;
      for (const key of fields ? keysOf(withRoles(fields, { file, line })) : [])
        if (!heldOut.has(key)) heldOut.set(key, line);
    }
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    throw new DatasheetError(
      'bad-input',
      'The held-out file cannot be read here. The cause is not shown, as it could quote a record: mend this place.',
      error,
    );
  }
  if (heldOut.size > 0 || (isEmpty && (await hasDrawnNothing(disk)))) return heldOut;
  throw new DatasheetError(
    'bad-input',
    "The held-out file has no project and no fingerprint to compare. Give it the corpus's columns.",
    { file },
  );
}

/** Whether `mine` has run here and held no record out. Otherwise an empty held-out file has lost its records. */
async function hasDrawnNothing(disk: Source): Promise<boolean> {
  const lines = (await Decisions.read(disk)).ofKind('held-out');
  return (
    lines.every(({ records, count }) => records.length === 0 && !count) && (await disk.read(SALT_FILE)) !== undefined
  );
}

/** Fails if the held-out file has only projects and the corpus only fingerprints, or the reverse. */
export function requireCommonRole({ config, failures }: Dataset, heldOut: HeldOut, { roles }: Coverage): void {
  if (heldOut.size === 0) return;
  for (const key of heldOut.keys()) if (roles.has(roleOfKey(key))) return;
  const missing = roles.has('project') ? 'project' : 'fingerprint';
  const message = `The held-out file has no ${missing}, so nothing in it can be compared with the corpus. Give it the corpus's columns.`;
  reportFailure(failures, new DatasheetError('bad-input', message, { file: config.promises.heldOut || undefined }));
}

function roleOfKey(key: string): Role {
  return key.slice(0, key.indexOf('\0')) as Role;
}

/**
 * Compares each record with the held-out set, which is undefined if the private file is absent. A subset's row with no
 * project or fingerprint is passed over, since the corpus's record is compared in its place.
 */
export function heldOutCollector(
  file: string,
  heldOut: HeldOut | undefined,
  isSubset: boolean,
): Collector<HeldOutState, HeldOutState> {
  const collector: Collector<HeldOutState, HeldOutState> = {
    start: () => ({ passed: [], unseen: [], overlaps: [] }),
    add(state, entry, position) {
      const keys = keysOf(entry);
      if (isSubset && keys.length === 0) return;
      const identity = entry.role.fingerprint ?? entry.role.id ?? recordDigest(entry);
      const mark = sha256([file, ...keys, identity].join('\0')).slice(0, 16);
      const shared = sharedKey(heldOut, entry.role, keys);
      if (shared) state.overlaps.push({ role: roleOfKey(shared), position, privateLine: heldOut?.get(shared) ?? 0 });
      else if (heldOut) state.passed.push(mark);
      else state.unseen.push({ mark, position });
    },
    merge: (a, b) => ({
      passed: a.passed.concat(b.passed),
      unseen: a.unseen.concat(b.unseen),
      overlaps: a.overlaps.concat(b.overlaps),
    }),
    finish: (state) => state,
  };
  return readingOnly({ roles: ['id', 'project', 'url', 'fingerprint'] }, collector);
}

/** Reports the overlaps. A record that could not be compared passes only if an earlier build stored its mark. */
export function judgeHeldOut(
  { passed, unseen, overlaps }: HeldOutState,
  file: string,
  earlierMarks: Set<string>,
): HeldOutResult {
  const kept = unseen.flatMap(({ mark }) => (earlierMarks.has(mark) ? mark : []));
  const unchecked = unseen.flatMap(({ mark, position }) => (earlierMarks.has(mark) ? [] : position));
  // The messages give only line numbers, because a record's id or project would reveal what is held out.
  const findings = overlaps
    .sort((a, b) => byPosition(a.position, b.position))
    .map(({ role, position, privateLine }) => {
      const message = `This record's ${role} is also on line ${privateLine} of the held-out file. Take it out of one side.`;
      return finding('held-out-overlap', message, position);
    });
  const [first] = unchecked.sort(byPosition);
  if (first) {
    const message = `${counted(unchecked.length, 'record has', 'records have')} not been compared with the held-out set, since ${file} is not here. Whoever has that file should run \`datasheet build\`.`;
    findings.push(finding('held-out-unchecked', message, first));
  }
  return { passed: passed.concat(kept), unchecked: unchecked.length, findings };
}
