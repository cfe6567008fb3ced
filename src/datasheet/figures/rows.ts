import { type Collector, countingSteps, increment, mapResult, valueCounter } from '../../dataset/records/collector.ts';
import type { Feed, Visit } from '../../dataset/records/feed.ts';
import type { ItemPortion, Portion, Row } from '../../dataset/records/figures.ts';
import { type Entry, isFields, type Role, roleValues } from '../../dataset/records/record.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { byCodePoint, firstByCodePoint } from '../../dataset/text/order.ts';

export type RowCounts = Map<string, number>;

/** A figure's rows. */
export type Rows<Item extends Row<unknown> = Row> = Item[] & {
  /** Set if a record may be in several rows: how many different records they hold, or null if that is not known. */
  readonly distinctRecords?: number | null;
  /** Set if the rows count items. */
  readonly itemTotals?: ItemTotals;
};

export interface ItemTotals {
  /** All the items, whether or not they are in a row. */
  all: number;
  /** The different items that the rows hold. An item may be in several. */
  inRows: number;
}

/** Sets `itemTotals` on `rows`. Like `distinctRecords`, it is not enumerable. */
export function withItemTotals<Item extends Row<unknown>>(rows: Rows<Item>, value: ItemTotals): Rows<Item> {
  return Object.defineProperty(rows, 'itemTotals', { value });
}

/** Whether a figure is a row or a count of a custom figure that has `each`. */
export function countsItems(figure: unknown): figure is Portion & ItemPortion {
  return isFields(figure) && ['records', 'items', 'itemShare'].every((key) => typeof figure[key] === 'number');
}

/** Returns how much a row holds: its items if it counts those, and otherwise its records. */
export function sizeOf(row: Pick<Portion, 'records'>): number {
  return 'itemShare' in row && countsItems(row) ? row.items : row.records;
}

export function itemPortion(items: number, total: number): ItemPortion {
  return { items, itemShare: total === 0 ? 0 : items / total };
}

/** Returns a copy of `rows` with `distinctRecords` set. It is not enumerable, so the list still prints as a plain one. */
export function withDistinctRecords<Item extends Row<unknown>>(
  rows: Item[],
  value: Rows['distinctRecords'],
): Rows<Item> {
  return Object.defineProperty([...rows], 'distinctRecords', { value });
}

/** Notes that `rows` hold `records` different records, if some of those are in several rows. */
export function withSharedRecords<Item extends Row<unknown>>(rows: Item[], records: number): Rows<Item> {
  return recordsOf(rows) > records ? withDistinctRecords(rows, records) : rows;
}

export function recordsOf(rows: Row<unknown>[]): number {
  return sum(rows.map(({ records }) => records));
}

export function sum(numbers: number[]): number {
  return numbers.reduce((all, number) => all + number, 0);
}

/** Returns what an item of a list is called: a row's `value`, or else the item itself. */
export function labelOf(item: unknown): string {
  return String(isFields(item) ? item.value : item);
}

export function portion(records: number, total: number): Portion {
  return { records, share: total === 0 ? 0 : records / total };
}

/** Orders table rows by their size, largest first, and ties by code point. */
export function bySize(a: { value: string; records: number }, b: typeof a): number {
  return sizeOf(b) - sizeOf(a) || byCodePoint(a.value, b.value);
}

/** Turns counts into rows with shares of `total`. The largest row comes first, and ties are ordered by code point. */
export function toRows(counts: RowCounts, total: number): Row[] {
  return Array.from(counts, ([value, records]) => ({ value, ...portion(records, total) })).sort(bySize);
}

/** Adds up the counts of values that have the same key. The sum goes under the spelling that is first by code point. */
function mergeSpellings(
  counts: RowCounts,
  spell: (value: string) => string,
  keyOf: (value: string) => string,
): RowCounts {
  const rows = new Map<string, [value: string, records: number]>();
  counts.forEach((records, rawValue) => {
    const value = spell(rawValue);
    const key = keyOf(value);
    const existing = rows.get(key);
    rows.set(key, existing ? [firstByCodePoint(existing[0], value), existing[1] + records] : [value, records]);
  });
  return new Map(rows.values());
}

/**
 * Returns a collector that counts the records for each value of a role, or for each split. `spell` returns the form in
 * which to print a value. Values with the same `keyOf` are counted as one.
 */
export function countBy(
  name: Role | 'split',
  { spell = maskAddresses, keyOf = (value: string): string => value } = {},
): Collector<RowCounts, RowCounts> {
  const valuesOf = (entry: Entry): string[] =>
    name === 'split' ? (entry.split === undefined ? [] : [entry.split]) : roleValues(entry, name);
  const counter = groupCounter((feed, visit) => feed.byRoles(name === 'split' ? [] : [name], visit), valuesOf);
  return mapResult(counter, (counts) => mergeSpellings(counts, spell, keyOf));
}

/** Counts the records under each key. `request` asks the scanner for groups of records that must have the same keys. */
export function groupCounter<Key>(
  request: (feed: Feed, visit: Visit) => void,
  keysOf: (entry: Entry) => Key[],
): Collector<Map<Key, number>, Map<Key, number>> {
  return {
    ...valueCounter(keysOf),
    ...countingSteps<Map<Key, number>>(request, (counts, entry, _, times) => {
      for (const key of keysOf(entry)) increment(counts, key, times);
    }),
  };
}
