import type { Row, Stats } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { withoutNoise } from '../../../figures/custom/stats.ts';
import { type Rows, recordsOf, sum } from '../../../figures/rows.ts';
import { type Statistic, valueAt } from './paths.ts';

/** The records that a total row or a rest row stands for. */
export interface CombinedRows {
  rows: Row[];
  /** These two are undefined if the figures do not tell them. */
  records?: number;
  share?: number;
  /** Whether each of the records is in exactly one of `rows`. Only then can nested figures be combined. */
  isExact: boolean;
}

interface RowGroups {
  total: CombinedRows;
  /** Absent if it would have no records. */
  rest?: CombinedRows;
  /** False if a record is, or may be, in several rows. */
  isDisjoint: boolean;
}

/** Counts how many of `all` records are in at least one row. Returns undefined if the figures do not tell. */
function distinctRecords(rows: Rows, all: number): number | undefined {
  const known = rows.distinctRecords;
  if (typeof known === 'number') return known;
  if (rows.some(({ records }) => records === all)) return all;
  const mayOverlap = (known === null && rows.length > 1) || recordsOf(rows) > all;
  return mayOverlap ? undefined : recordsOf(rows);
}

/** Returns what a table's total row and rest row stand for. */
export function rowGroups(rows: Row[], shown: Row[], hasRest: boolean): RowGroups {
  const all = Math.round(recordsOf(rows) / sum(rows.map(({ share }) => share))) || 0;
  const inRows = distinctRecords(rows, all);
  const isDisjoint = inRows === recordsOf(rows);
  const group = (members: Row[], records: number | undefined): CombinedRows => ({
    rows: members,
    records,
    share: records === undefined ? undefined : all && records / all,
    isExact: isDisjoint && records === recordsOf(members),
  });
  if (!hasRest) return { isDisjoint, total: group(rows, inRows) };

  // Without a row, nothing tells how many records there are.
  const total = group(rows, all === 0 ? undefined : Math.max(all, inRows ?? 0));
  const kept = new Set(shown);
  const folded = rows.filter((row) => !kept.has(row));
  const inShown = folded.length === 0 ? inRows : isDisjoint || shown.length < 2 ? recordsOf(shown) : undefined;
  if (inShown === undefined)
    return { isDisjoint, total, rest: folded.length > 0 ? group(folded, undefined) : undefined };
  return { isDisjoint, total, rest: all > inShown ? group(folded, all - inShown) : undefined };
}

/** Returns a path's value for a group of rows, or undefined if it cannot be computed exactly from theirs. */
export function combined(group: CombinedRows, path: string[], statistic: Statistic): number | undefined {
  if (path.length === 1) return statistic === 'other' ? undefined : statistic === 'sum' ? group.records : group.share;
  const { rows } = group;
  const parent = path.slice(0, -1);
  if (!group.isExact || rows.some((row) => valueAt(row, parent) === null)) return undefined;
  const numbersAt = (at: string[]): number[] =>
    rows.map((row) => valueAt(row, at)).filter((value) => typeof value === 'number');

  if (statistic === 'sum') return withoutNoise(sum(numbersAt(path)));
  if (statistic === 'min' || statistic === 'max')
    return numbersAt(path)
      .sort((a, b) => a - b)
      .at(statistic === 'min' ? 0 : -1);
  if (statistic === 'mean')
    return meanOf(rows.map((row) => valueAt(row, parent)).filter(isFields) as unknown as Stats[]);
  if (statistic !== 'share') return undefined;
  // A nested share is a fraction of the row around it: one step up from a count, and two from a row of a `by`.
  const isOfRow = rows.some((row) => Array.isArray(valueAt(row, path.slice(0, -2))));
  const whole = sum(numbersAt([...path.slice(0, isOfRow ? -3 : -2), 'records']));
  return whole === 0 ? undefined : sum(numbersAt([...parent, 'records'])) / whole;
}

/** A row may have more or fewer numbers than records. Their count is its total over its mean, unless both are zero. */
function meanOf(parts: Stats[]): number | undefined {
  const count = sum(parts.map(({ total, mean }) => (mean === null ? 0 : Math.round(total / mean))));
  return count > 0 ? sum(parts.map(({ total }) => total)) / count : undefined;
}
