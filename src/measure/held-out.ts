import type { Config } from '../config/config.ts';
import { eachPiece, openCorpusFile } from '../corpus/open.ts';
import { roleReader } from '../corpus/roles.ts';
import type { Collector } from '../model/collector.ts';
import { sha256 } from '../model/digest.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { counted } from '../model/phrases.ts';
import { byPosition, type Position } from '../model/position.ts';
import { projectKey } from '../model/project.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { type Finding, finding } from '../report/finding.ts';
import type { Source } from '../source/source.ts';

/** A role and its value → the line of the private file that has it. */
export type HeldOut = Map<string, number>;

export interface HeldOutState {
  passed: string[];
  /** Without the private file. */
  unseen: { mark: string; position: Position }[];
  overlaps: { role: string; position: Position; privateLine: number }[];
}

export interface HeldOutResult {
  /** A mark for each public record that has passed, for the lock. */
  passed: string[];
  unchecked: number;
  findings: Finding[];
}

function keysOf({ role: { project, fingerprint } }: Entry): string[] {
  return [project && `project\0${projectKey(project)}`, fingerprint && `fingerprint\0${fingerprint}`].filter(
    (key): key is string => Boolean(key),
  );
}

/** The private file's projects and fingerprints, or nothing where the file is absent. */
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

/** With the private file, compares each record. Without it, a record keeps the pass that it had. */
export function heldOutCollector(
  file: string,
  heldOut: HeldOut | undefined,
  earlier: Set<string>,
): Collector<HeldOutState, HeldOutResult> {
  return {
    start: () => ({ passed: [], unseen: [], overlaps: [] }),
    add(state, entry, position) {
      const keys = keysOf(entry);
      const mark = sha256(
        [file, ...keys, entry.role.fingerprint ?? entry.role.id ?? valueDigest(entry.fields)].join('\0'),
      ).slice(0, 16);
      const shared = keys.find((key) => heldOut?.has(key));
      if (shared)
        state.overlaps.push({
          role: shared.slice(0, shared.indexOf('\0')),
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
      const kept = unseen.flatMap(({ mark }) => (earlier.has(mark) ? mark : []));
      const unchecked = unseen.flatMap(({ mark, position }) => (earlier.has(mark) ? [] : position));
      // Lines only: a record's id or project would name what is held out.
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
