import { type Collector, collectItems, keySet } from '../model/collector.ts';
import { distinct, groupBy } from '../model/order.ts';
import { listed, quoted } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Violation } from '../promises/promise.ts';
import type { ErratumChange } from '../stored/errata.ts';

/** A record's identity and hashes at one point in history. The field values are not kept. */
export interface RecordVersion {
  digest: string;
  id?: string;
  project?: string;
  url?: string;
  position: Position;
  /** The hash of each field's value, by field name. */
  fields: Map<string, string>;
}

/** A committed record that has been edited or deleted. `after` is the record that now has its id, if there is one. */
export interface RecordChange {
  before: RecordVersion;
  after?: RecordVersion;
}

/** Collects the hash of every record. */
export const digestCollector: Collector<Set<string>, Set<string>> = keySet(({ fields }) => [valueDigest(fields)]);

/** Collects a `RecordVersion` for each record that `isWanted` accepts. */
export function versionCollector(
  isWanted: (digest: string, id: string | undefined) => boolean,
): Collector<unknown, RecordVersion[]> {
  return collectItems(({ fields, role: { id, project, url } }, position) => {
    const digest = valueDigest(fields);
    if (!isWanted(digest, id)) return undefined;
    return {
      digest,
      id,
      project,
      url,
      position,
      fields: new Map(Object.entries(fields).map(([name, value]) => [name, valueDigest(value)])),
    };
  });
}

/**
 * Whether `other`, a record of a set, is `record` after a move. The two are not compared whole, because the set may add
 * a column (such as the reason for the move) or use another file format.
 */
export function hasMovedTo(record: RecordVersion, other: RecordVersion): boolean {
  if (record.id !== undefined && record.id === other.id) return true;
  return (
    record.project === other.project && [...record.fields].every(([name, digest]) => other.fields.get(name) === digest)
  );
}

/**
 * Returns the record changes that the errata do not cover. A change is covered if a chain of errata leads from the old
 * record to one whose hash is in `currentDigests`, or to a deletion where no record has taken its id.
 */
export function notCoveredByErrata(
  changes: RecordChange[],
  errataChanges: ErratumChange[],
  currentDigests: Set<string>,
): RecordChange[] {
  const steps = groupBy(errataChanges, ({ before }) => before);
  return changes.filter(({ before, after }) => {
    const reached = new Set([before.digest]);
    for (const digest of reached) {
      for (const step of steps.get(digest) ?? []) {
        if (step.after ? currentDigests.has(step.after) : !after) return false;
        if (step.after) reached.add(step.after);
      }
    }
    return true;
  });
}

/**
 * Describes a change as an `appendOnly` violation. `flags` is appended to the suggested `datasheet erratum` command.
 */
export function changeViolation(
  { before, after }: RecordChange,
  base: string,
  flags: string,
): Violation<'not-append-only'> {
  const record = before.id === undefined ? `The record on line ${before.position.line}` : `Record ${quoted(before.id)}`;
  const remedy = `or publish the correction with \`datasheet erratum "what was wrong"${flags}\``;
  if (!after) {
    const whatHappened = before.id === undefined ? 'has been edited or deleted' : 'has vanished';
    const message = `${record} of ${base} ${whatHappened}. Put it back, ${remedy}.`;
    return { code: 'not-append-only', message, place: { file: before.position.file } };
  }
  const changed = distinct([...before.fields.keys(), ...after.fields.keys()]).filter(
    (name) => before.fields.get(name) !== after.fields.get(name),
  );
  const message = `${record} has been edited since ${base}, in ${listed(changed.map(quoted), { limit: 10 })}. Undo that, ${remedy}.`;
  return { code: 'not-append-only', message, place: after.position };
}
