import { type Collector, collectItems, keySet } from '../model/collector.ts';
import { distinct, groupBy } from '../model/order.ts';
import { listed, quoted } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Violation } from '../promises/promise.ts';
import type { ErratumChange } from '../stored/errata.ts';

/** A record as it is at one time, without its text. */
export interface RecordVersion {
  digest: string;
  id?: string;
  project?: string;
  url?: string;
  position: Position;
  /** Each field's own digest. */
  fields: Map<string, string>;
}

/** A committed record that the corpus no longer has, and what has taken its id, if anything. */
export interface RecordChange {
  before: RecordVersion;
  after?: RecordVersion;
}

export const digestCollector: Collector<Set<string>, Set<string>> = keySet(({ fields }) => [valueDigest(fields)]);

/** The records that pass a test. */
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

/** A record that moves to a set may gain a column there, such as the reason, or be stored in another format. */
export function hasMovedTo(record: RecordVersion, other: RecordVersion): boolean {
  if (record.id !== undefined && record.id === other.id) return true;
  return (
    record.project === other.project && [...record.fields].every(([name, digest]) => other.fields.get(name) === digest)
  );
}

/** The departures that no chain of changes on file leads from to what the corpus has now. */
export function unexcused(departures: RecordChange[], changes: ErratumChange[], present: Set<string>): RecordChange[] {
  const steps = groupBy(changes, ({ before }) => before);
  return departures.filter(({ before, after }) => {
    const reached = new Set([before.digest]);
    for (const digest of reached) {
      for (const step of steps.get(digest) ?? []) {
        if (step.after ? present.has(step.after) : !after) return false;
        if (step.after) reached.add(step.after);
      }
    }
    return true;
  });
}

export function changeViolation(
  { before, after }: RecordChange,
  base: string,
  flags: string,
): Violation<'not-append-only'> {
  const record = before.id === undefined ? `The record on line ${before.position.line}` : `Record ${quoted(before.id)}`;
  const remedy = `or publish the correction with \`datasheet erratum "what was wrong"${flags}\``;
  if (!after) {
    const fate = before.id === undefined ? 'has been edited or deleted' : 'has vanished';
    const message = `${record} of ${base} ${fate}. Put it back, ${remedy}.`;
    return { code: 'not-append-only', message, place: { file: before.position.file } };
  }
  const changed = distinct([...before.fields.keys(), ...after.fields.keys()]).filter(
    (name) => before.fields.get(name) !== after.fields.get(name),
  );
  const message = `${record} has been edited since ${base}, in ${listed(changed.map(quoted), { limit: 10 })}. Undo that, ${remedy}.`;
  return { code: 'not-append-only', message, place: after.position };
}
