// Checks the `heldOut` promise: no public record may share a project or a fingerprint with the private held-out file.

import type { Config } from '../config/config.ts';
import { eachPiece, openCorpusFile } from '../corpus/open.ts';
import { roleReader } from '../corpus/roles.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { Collector } from '../model/collector.ts';
import { sha256 } from '../model/digest.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { counted } from '../model/phrases.ts';
import { byPosition, type Position } from '../model/position.ts';
import { projectKey } from '../model/project.ts';
import type { Entry, Role } from '../model/record.ts';
import { recordDigest } from '../model/record-digest.ts';
import { type Finding, finding } from '../report/finding.ts';
import type { Source } from '../source/source.ts';

/**
 * Maps each project and fingerprint in the private held-out file (keyed as by `keysOf`) to the first line that has it.
 */
export type HeldOut = Map<string, number>;

interface HeldOutState {
  /**
   * The marks of the records that were compared and do not overlap. A mark is a short hash that identifies a record.
   */
  passed: string[];
  /** The records that could not be compared, because the private file is absent. */
  unseen: { mark: string; position: Position }[];
  overlaps: { role: string; position: Position; privateLine: number }[];
}

export interface HeldOutResult {
  /** A mark (a short hash) for each public record that has passed the check. The lock stores these. */
  passed: string[];
  /** How many records have never been compared with the private file. */
  unchecked: number;
  findings: Finding[];
}

function keysOf({ role: { project, fingerprint } }: Pick<Entry, 'role'>): string[] {
  return [project && `project\0${projectKey(project)}`, fingerprint && `fingerprint\0${fingerprint}`].filter(
    (key): key is string => Boolean(key),
  );
}

export function isHeldOutProject(heldOut: HeldOut | undefined, project: string | undefined): boolean {
  return keysOf({ role: { project } }).some((key) => heldOut?.has(key));
}

/** Reads the projects and fingerprints of the private held-out file. Returns undefined if the file is absent. */
export async function readHeldOut(disk: Source, file: string, config: Config): Promise<HeldOut | undefined> {
  const heldOut: HeldOut = new Map();
  const withRoles = roleReader(config, undefined, ['project', 'url', 'fingerprint']);
  try {
    const opened = await openCorpusFile(disk, file, config);
    if (!opened) return undefined;
    for await (const { fields, line } of eachPiece(opened)) {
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
  if (heldOut.size > 0) return heldOut;
  throw new DatasheetError(
    'bad-input',
    "The held-out file has no project and no fingerprint to compare. Give it the corpus's columns.",
    { file },
  );
}

/** Throws if the held-out file has only projects and the corpus only fingerprints, or the reverse. */
export function requireCommonRole(heldOut: HeldOut, { roles }: Coverage, file: string): void {
  for (const key of heldOut.keys()) if (roles.has(roleOfKey(key))) return;
  const missing = roles.has('project') ? 'project' : 'fingerprint';
  const message = `The held-out file has no ${missing}, so nothing in it can be compared with the corpus. Give it the corpus's columns.`;
  throw new DatasheetError('bad-input', message, { file });
}

function roleOfKey(key: string): Role {
  return key.slice(0, key.indexOf('\0')) as Role;
}

/**
 * Compares each record with the held-out set. If the private file is absent (`heldOut` is undefined), a record passes
 * only if an earlier build stored its mark. A subset's row with no project or fingerprint is passed over, since the
 * corpus's record is compared in its place.
 */
export function heldOutCollector(
  file: string,
  heldOut: HeldOut | undefined,
  earlierMarks: Set<string>,
  isSubset: boolean,
): Collector<HeldOutState, HeldOutResult> {
  return {
    start: () => ({ passed: [], unseen: [], overlaps: [] }),
    add(state, entry, position) {
      const keys = keysOf(entry);
      if (isSubset && keys.length === 0) return;
      const mark = sha256(
        [file, ...keys, entry.role.fingerprint ?? entry.role.id ?? recordDigest(entry)].join('\0'),
      ).slice(0, 16);
      const shared = keys.find((key) => heldOut?.has(key));
      if (shared)
        state.overlaps.push({
          role: roleOfKey(shared),
          position,
          privateLine: heldOut?.get(shared) ?? 0,
        });
      else if (heldOut) state.passed.push(mark);
      else state.unseen.push({ mark, position });
    },
    merge: (a, b) => ({
      passed: a.passed.concat(b.passed),
      unseen: a.unseen.concat(b.unseen),
      overlaps: a.overlaps.concat(b.overlaps),
    }),
    finish({ passed, unseen, overlaps }) {
      const kept = unseen.flatMap(({ mark }) => (earlierMarks.has(mark) ? mark : []));
      const unchecked = unseen.flatMap(({ mark, position }) => (earlierMarks.has(mark) ? [] : position));
      // The messages give only line numbers, because a record's id or project would reveal what is held out.
      const findings = overlaps
        .sort((a, b) => byPosition(a.position, b.position))
        .map(({ role, position, privateLine }) =>
          finding(
            'held-out-overlap',
            `This record's ${role} is also on line ${privateLine} of the held-out file. Take it out of one side.`,
            position,
          ),
        );
      const [first] = unchecked.sort(byPosition);
      if (first) {
        const message = `${counted(unchecked.length, 'record has', 'records have')} not been compared with the held-out set, since ${file} is not here. Whoever has that file should run \`datasheet build\`.`;
        findings.push(finding('held-out-unchecked', message, first));
      }
      return { passed: distinct([...passed, ...kept]), unchecked: unchecked.length, findings };
    },
  };
}
