import type { Config } from '../../../dataset/config/config.ts';
import { dateFieldTest } from '../../../dataset/corpus/date-fields.ts';
import { type Collector, mergeMaps } from '../../../dataset/records/collector.ts';
import type { FieldRow } from '../../../dataset/records/figures.ts';
import type { Entry, Value } from '../../../dataset/records/record.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { aboutEveryRecord, defineFigure } from '../figure.ts';
import { toRows, withDistinctRecords } from '../rows.ts';
import { restoreRows } from '../storage.ts';

interface FieldCounts {
  records: number;
  fields: Map<string, FieldCount>;
}

interface FieldCount {
  filled: number;
  types: string[];
  hasOnlyDates: boolean;
}

export interface CountedFields {
  rows: FieldRow[];
  /** The fields in which every value that is not empty is a date. */
  dateFields: string[];
}

function fieldCollector(config: Config): Collector<FieldCounts, CountedFields> {
  const isDate = dateFieldTest(config);
  function count(state: FieldCounts, entry: Entry, times: number): void {
    state.records += times;
    for (const name of Object.keys(entry.fields)) {
      const value = entry.fields[name] ?? null;
      let field = state.fields.get(name);
      if (!field) {
        field = { filled: 0, types: [], hasOnlyDates: true };
        state.fields.set(name, field);
      }
      if (value === null) continue;
      if (isFilled(value)) {
        field.filled += times;
        field.hasOnlyDates &&= isDate(entry, name);
      }
      const type = typeName(value);
      if (!field.types.includes(type)) field.types.push(type);
    }
  }
  return {
    start: () => ({ records: 0, fields: new Map() }),
    add: (state, entry) => count(state, entry, 1),
    subscribe(state, feed) {
      feed.byShape((entry, _, times) => count(state, entry, times));
      // These records are already counted with their shape.
      feed.withDoubtfulDate((entry) => count(state, entry, 0));
    },
    merge: (a, b) => ({ records: a.records + b.records, fields: mergeMaps(a.fields, b.fields, mergeFieldCounts) }),
    finish,
  };
}

function finish({ records, fields }: FieldCounts): CountedFields {
  const masked = new Map<string, FieldCount>();
  for (const [name, field] of fields)
    mergeMaps(masked, new Map([[maskAddresses(name.trim().normalize()), field]]), mergeFieldCounts);
  const counts = new Map(Array.from(masked, ([name, { filled }]) => [name, filled]));
  return {
    rows: toRows(counts, records).map((row) => ({ ...row, types: distinct(masked.get(row.value)?.types ?? []) })),
    dateFields: distinct([...masked].flatMap(([name, field]) => (field.filled > 0 && field.hasOnlyDates ? name : []))),
  };
}

export const fieldsFigure = defineFigure<FieldRow[], CountedFields>({
  collector: fieldCollector,
  compute: ({ rows }) => rows,
  define([name]) {
    if (name === undefined)
      return aboutEveryRecord('For each field, its types and the records in which it is present and not empty.');
    return {
      text: `The records in which ${name} is present and not empty.`,
      covers: ({ fields }) => Object.hasOwn(fields, name) && isFilled(fields[name] ?? null),
    };
  },
  storage: {
    store: (rows) => Object.fromEntries(rows.map(({ value, records, types }) => [value, { records, types }])),
    restore: (stored, all) => restoreRows(stored, Number(all.records)) as FieldRow[],
  },
  forTables: (rows) => withDistinctRecords(rows, null),
});

export function typeName(value: Value): string {
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' ? 'number' : typeof value;
}

export function isFilled(value: Value): boolean {
  return value !== null && value !== '' && (typeof value !== 'object' || Object.keys(value).length > 0);
}

function mergeFieldCounts(a: FieldCount, b: FieldCount): FieldCount {
  return {
    filled: a.filled + b.filled,
    types: distinct([...a.types, ...b.types]),
    hasOnlyDates: a.hasOnlyDates && b.hasOnlyDates,
  };
}
