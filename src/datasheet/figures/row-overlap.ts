import type { Row } from '../../dataset/records/figures.ts';

/** A figure's rows. */
export type Rows<Item extends Row<unknown> = Row> = Item[] & {
  /** Set if a record may be in several rows: how many different records they hold, or null if that is not known. */
  readonly distinctRecords?: number | null;
};

/** Returns a copy of `rows` with `distinctRecords` set. It is not enumerable, so the list still prints as a plain one. */
export function withDistinctRecords<Item extends Row<unknown>>(
  rows: Item[],
  value: Rows['distinctRecords'],
): Rows<Item> {
  return Object.defineProperty([...rows], 'distinctRecords', { value });
}

/** Notes that `rows` hold `records` different records, if some of those are in several rows. */
export function withOverlap<Item extends Row<unknown>>(rows: Item[], records: number): Rows<Item> {
  return recordsOf(rows) > records ? withDistinctRecords(rows, records) : rows;
}

export function recordsOf(rows: Row<unknown>[]): number {
  return rows.reduce((sum, { records }) => sum + records, 0);
}
