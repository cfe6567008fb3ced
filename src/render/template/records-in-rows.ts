import { overlapOf } from '../../figures/row-overlap.ts';
import type { Figures, PartFigures, Row } from '../../model/figures.ts';
import { LookupError } from '../../model/lookup.ts';

/**
 * A record can count in several rows of some built-in figures, such as `byLanguage`. This maps each such row to the
 * number of distinct records in all the figure's rows. If that is not known, `'unknown'` leaves a total empty, and null
 * makes it an error.
 */
export const recordsInRows = new WeakMap<Row, number | 'unknown' | null>();

/** Fills `recordsInRows` for `windows`, `fields`, `emails.byField` and `caveats.byFlag`, wherever they are. */
export function markOverlappingRows(figures: PartFigures & Partial<Figures>): void {
  const mark = (rows: Row[] | null | undefined, records: number | 'unknown'): void => {
    for (const row of rows ?? []) recordsInRows.set(row, records);
  };
  const { windows, fields, emails, caveats, splits, sets, releases } = figures;
  const widest = windows?.filter(({ value }) => value === 'threeYears' || value === 'older');
  mark(windows, recordsOf(widest ?? []));
  mark(fields, 'unknown');
  mark(emails.byField, emails.records);
  // `flagged` leaves out the records whose only flag is `shipped`.
  if (caveats)
    mark(caveats.byFlag, caveats.byFlag.some(({ value }) => value === 'shipped') ? 'unknown' : caveats.flagged);
  for (const parts of [splits, sets, releases])
    for (const part of Object.values(parts ?? {})) markOverlappingRows(part);
}

export function recordsOf(rows: Row[]): number {
  return rows.reduce((sum, { records }) => sum + records, 0);
}

/** Counts how many of `all` records are in at least one row. Returns undefined if the figures do not tell. */
export function distinctRecords(rows: Row[], all: number): number | undefined {
  const known = overlapOf(rows) ?? (rows[0] && recordsInRows.get(rows[0]));
  if (known === null)
    throw new LookupError(
      'A record may be in several of these rows, so `rest=` and `total=` would be wrong. Leave them out.',
    );
  if (typeof known === 'number') return known;
  if (rows.some(({ records }) => records === all)) return all;
  const mayOverlap = (known === 'unknown' && rows.length > 1) || recordsOf(rows) > all;
  return mayOverlap ? undefined : recordsOf(rows);
}
