import type { Figures, PartFigures } from '../../../dataset/records/figures.ts';
import { type Rows, recordsOf, withDistinctRecords } from '../../figures/row-overlap.ts';

/**
 * Returns a copy of the figures in which the built-in lists whose rows may share records have `distinctRecords`. The
 * lock does not store it for these, since their other figures give it.
 */
export function withOverlappingRows<Part extends PartFigures & Partial<Figures>>(figures: Part): Part {
  const { windows, fields, emails, caveats, splits, sets, releases } = figures;
  const inParts = (parts: Record<string, PartFigures>): unknown =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, withOverlappingRows(part)]));
  const widest = windows?.filter(({ value }) => value === 'threeYears' || value === 'older') ?? [];
  // `flagged` leaves out the records whose only flag is `shipped`.
  const withFlag = caveats?.byFlag.some(({ value }) => value === 'shipped') ? null : caveats?.flagged;
  return {
    ...figures,
    windows: windows && withDistinctRecords(windows, recordsOf(widest)),
    fields: withDistinctRecords(fields, null),
    emails: { ...emails, byField: withDistinctRecords(emails.byField, emails.records) },
    caveats: caveats && { ...caveats, byFlag: withDistinctRecords(caveats.byFlag, withFlag) },
    ...(splits && { splits: inParts(splits) }),
    ...(sets && { sets: inParts(sets) }),
    ...(releases && { releases: inParts(releases) }),
  };
}

/**
 * Marks the releases' `byLanguage` as perhaps overlapping. Use it if some record has several languages, since a release
 * may be from before that overlap was stored.
 */
export function withUnknownLanguageOverlap(releases: Figures['releases']): Figures['releases'] {
  const mark = (rows: Rows | null): Rows | null => rows && withDistinctRecords(rows, rows.distinctRecords ?? null);
  return Object.fromEntries(
    Object.entries(releases).map(([name, release]) => [name, { ...release, byLanguage: mark(release.byLanguage) }]),
  );
}

/** Counts how many of `all` records are in at least one row. Returns undefined if the figures do not tell. */
export function distinctRecords(rows: Rows, all: number): number | undefined {
  const known = rows.distinctRecords;
  if (typeof known === 'number') return known;
  if (rows.some(({ records }) => records === all)) return all;
  const mayOverlap = (known === null && rows.length > 1) || recordsOf(rows) > all;
  return mayOverlap ? undefined : recordsOf(rows);
}
