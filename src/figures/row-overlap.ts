import type { Row } from '../model/figures.ts';

/** Kept beside the rows, so that it is no part of the figures that users see. */
const distinctRecords = new WeakMap<Row<unknown>, number>();

/** Notes that `rows` hold `records` different records, if some of those are in several rows. Returns `rows`. */
export function withOverlap<Item extends Row<unknown>>(rows: Item[], records: number): Item[] {
  if (rows.reduce((sum, row) => sum + row.records, 0) > records)
    for (const row of rows) distinctRecords.set(row, records);
  return rows;
}

/** Returns the number that `withOverlap` noted, or undefined if it noted none. */
export function overlapOf([first]: Row<unknown>[]): number | undefined {
  return first && distinctRecords.get(first);
}
