import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import type { Violation } from '../../dataset/promises/promise.ts';
import {
  type Collector,
  collectItems,
  filterByRoles,
  readingOnly,
  valueCounter,
} from '../../dataset/records/collector.ts';
import { recordDigest, valueDigest } from '../../dataset/records/record-digest.ts';
import { distinct } from '../../dataset/text/order.ts';
import { listed, quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';

/** A record's identity and hashes at one point in history. The field values are not kept. */
export interface RecordVersion {
  digest: string;
  id?: string;
  project?: string;
  url?: string;
  fingerprint?: string;
  position: Position;
  /** The hash of each field's value, by field name. */
  fields: Map<string, string>;
}

/** A committed record that has been edited or deleted. `after` is the record that now has its id, if there is one. */
export interface RecordChange {
  before: RecordVersion;
  after?: RecordVersion;
  /** Whether the record was deleted, and an identical copy of it remains. */
  hasCopy?: boolean;
}

/** Counts the copies of each record, by its hash. */
export const copyCounter: Collector<Map<string, number>, Map<string, number>> = readingOnly(
  {},
  valueCounter((entry) => [recordDigest(entry)]),
);

/** Counts the copies of some records in a corpus, by hash. Only the records of their projects are parsed. */
export async function countCopies(
  corpus: Corpus,
  records: { digest: string; project?: string }[],
): Promise<Map<string, number>> {
  if (records.length === 0) return new Map();
  const digests = new Set(records.map(({ digest }) => digest));
  const projects = new Set(records.map(({ project }) => project));
  const copies = valueCounter((entry) => [recordDigest(entry)].filter((digest) => digests.has(digest)));
  const ofProjects = filterByRoles(['project'], ({ role }) => projects.has(role.project), copies);
  return (await countRecords(corpus, ofProjects)).result;
}

/** Collects a `RecordVersion` for each record that `isWanted` accepts. */
export function versionCollector(
  isWanted: (digest: string, id: string | undefined) => boolean,
): Collector<unknown, RecordVersion[]> {
  return collectItems(({ fields, role: { id, project, url, fingerprint } }, position) => {
    const digest = valueDigest(fields);
    if (!isWanted(digest, id)) return undefined;
    return {
      digest,
      id,
      project,
      url,
      fingerprint,
      position,
      fields: new Map(Object.entries(fields).map(([name, value]) => [name, valueDigest(value)])),
    };
  });
}

/**
 * Describes a change as an `appendOnly` violation. `flags` is appended to the suggested `datasheet erratum` command.
 */
export function changeViolation(
  { before, after, hasCopy }: RecordChange,
  base: string,
  flags: string,
): Violation<'not-append-only'> {
  const record = before.id === undefined ? `The record on line ${before.position.line}` : `Record ${quoted(before.id)}`;
  const remedy = `or publish the correction with \`datasheet erratum "what was wrong"${flags}\``;
  if (!after) {
    const whatHappened = before.id === undefined ? 'has been edited or deleted' : 'has vanished';
    const copies = hasCopy ? ' An identical record remains, but each copy counts.' : '';
    const message = `${record} of ${base} ${whatHappened}.${copies} Put it back, ${remedy}.`;
    return { code: 'not-append-only', message, place: { file: before.position.file } };
  }
  const changed = distinct([...before.fields.keys(), ...after.fields.keys()]).filter(
    (name) => before.fields.get(name) !== after.fields.get(name),
  );
  const message = `${record} has been edited since ${base}, in ${listed(changed.map(quoted), { limit: 10 })}. Undo that, ${remedy}.`;
  return { code: 'not-append-only', message, place: after.position };
}
