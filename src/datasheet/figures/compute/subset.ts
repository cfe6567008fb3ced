import { bareId } from '../../../dataset/records/bare-id.ts';
import {
  type Collector,
  collectItems,
  combine,
  keySet,
  mapResult,
  readingOnly,
  valueCounter,
} from '../../../dataset/records/collector.ts';
import type { Entry, Fields } from '../../../dataset/records/record.ts';
import { recordDigest } from '../../../dataset/records/record-digest.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import { quoted } from '../../../dataset/text/phrases.ts';

/** Returns the key that matches a subset's record to the corpus: its id, else its fingerprint, else its content hash. */
function identity(entry: Entry): string {
  const { id, fingerprint } = entry.role;
  if (id !== undefined) return `id ${id}`;
  return fingerprint !== undefined ? `fingerprint ${fingerprint}` : recordDigest(entry);
}

/** Lists the keys by which a subset may name a record of the corpus. A subset's records may have no id. */
function identitiesOf(entry: Entry): string[] {
  const { id, fingerprint } = entry.role;
  return id !== undefined && fingerprint !== undefined ? [`id ${id}`, `fingerprint ${fingerprint}`] : [identity(entry)];
}

function bareIdentities(entry: Entry): string[] {
  const id = bareId(entry);
  return id === undefined ? [] : [`id ${id}`];
}

/** A bare id names a record only where no other record has it. */
export const identityCollector: Collector<unknown, Set<string>> = readingOnly(
  { roles: ['id', 'fingerprint'] },
  mapResult(combine({ keys: keySet(identitiesOf), bare: valueCounter(bareIdentities) }), ({ keys, bare }) => {
    for (const [key, records] of bare) if (records === 1) keys.add(key);
    return keys;
  }),
);

/** A subset's own rows, by identity. */
export type SubsetRows = Map<string, Pick<Entry, 'fields' | 'role'>[]>;

export const subsetRowCollector: Collector<unknown, SubsetRows> = mapResult(
  collectItems((entry) => ({ key: identity(entry), fields: entry.fields, role: entry.role })),
  (rows) => groupBy(rows, ({ key }) => key),
);

/**
 * Makes a collector of the corpus's records see only those that a subset names, each with the columns of the subset's
 * row added to its own.
 */
export function withSubsetRows<State, Result>(
  rows: SubsetRows,
  collector: Collector<State, Result>,
): Collector<State, Result> {
  return {
    ...collector,
    subscribe: undefined,
    add(state, entry, position) {
      for (const row of [...identitiesOf(entry), ...bareIdentities(entry)].flatMap((key) => rows.get(key) ?? [])) {
        const joined = { fields: joinFields(entry.fields, row.fields), role: { ...row.role, ...entry.role } };
        // The scanner's entries have getters, which a spread would not copy.
        const { columns, split, project, isIdentified } = entry;
        collector.add(state, { ...joined, columns, split, project, isIdentified }, position);
      }
    },
  };
}

/** The row's value is used, unless it is only the record's value in another type, as a number is in a CSV file. */
function joinFields(record: Fields, row: Fields): Fields {
  const own = Object.entries(row).filter(
    ([name, value]) =>
      !Object.hasOwn(record, name) || typeof value === 'object' || String(value) !== String(record[name]),
  );
  return own.length === 0 ? record : { ...record, ...Object.fromEntries(own) };
}

/** Reports each record of a subset that is not in the corpus. The id is not given, since it may be a private record's. */
export function subsetCollector(set: string, corpus: Set<string>): Collector<unknown, Finding[]> {
  return collectItems((entry, position) => {
    if (corpus.has(identity(entry))) return undefined;
    return finding(
      'not-in-corpus',
      `This record is in the subset ${quoted(set)}, but not in the corpus. Add it there, or take it out here.`,
      position,
    );
  });
}
