import type { ItemPortion, Portion, Row } from '../../../../dataset/records/figures.ts';
import { type Rows, recordsOf, sizeOf, sum } from '../../../figures/rows.ts';

/** What a total row or a rest row stands for. */
export interface CombinedRows {
  rows: Row[];
  /** Lacks the numbers that the figures do not tell. */
  own: Partial<Portion & ItemPortion>;
  /** Whether each of the records, or of the items, is in exactly one of `rows`. Only then can nested figures be combined. */
  isExact: boolean;
  /** Whether each of the records is in exactly one of `rows`, even if those count items. */
  hasExactRecords: boolean;
}

export interface RowGroups {
  total: CombinedRows;
  /** Absent if it would be empty. */
  rest?: CombinedRows;
  /** What is, or may be, in several rows. */
  shared: { records: boolean; items: boolean };
}

/** The records or the items of a figure: how many there are, and how many are in a row if the figures tell that. */
interface Totals {
  all: number;
  inRows?: number;
}

function recordTotals(rows: Rows): Totals {
  const all = Math.round(recordsOf(rows) / sum(rows.map(({ share }) => share))) || 0;
  const known = rows.distinctRecords;
  if (typeof known === 'number') return { all, inRows: known };
  if (rows.some(({ records }) => records === all)) return { all, inRows: all };
  const mayOverlap = (known === null && rows.length > 1) || recordsOf(rows) > all;
  return { all, inRows: mayOverlap ? undefined : recordsOf(rows) };
}

/** Returns what a table's total row and rest row stand for. A size is in items if the rows count those. */
export function rowGroups(rows: Rows, shown: Row[], hasRest: boolean): RowGroups {
  const ofRecords = recordTotals(rows);
  const { all, inRows } = rows.itemTotals ?? ofRecords;
  const sizeOfAll = (members: Row[]): number => sum(members.map(sizeOf));
  const isDisjoint = inRows === sizeOfAll(rows);
  const shared = { records: ofRecords.inRows !== recordsOf(rows), items: Boolean(rows.itemTotals) && !isDisjoint };
  const fraction = (part: number | undefined, whole: number): number | undefined => part && part / whole;
  const group = (members: Row[], size?: number, recordsOfItems?: number): CombinedRows => {
    const isExact = isDisjoint && size === sizeOfAll(members);
    const hasExactRecords = isExact && (!shared.records || members.length === 1);
    const records = rows.itemTotals ? (recordsOfItems ?? (hasExactRecords ? recordsOf(members) : undefined)) : size;
    const items = rows.itemTotals && { items: size, itemShare: fraction(size, all) };
    return {
      rows: members,
      own: { records, share: fraction(records, ofRecords.all), ...items },
      isExact,
      hasExactRecords,
    };
  };
  if (!hasRest) return { shared, total: group(rows, inRows, ofRecords.inRows) };

  // Without a row, nothing tells how many records there are. Nor is it known how many have an item that is in no row.
  const whole = all === 0 ? undefined : Math.max(all, inRows ?? 0);
  const total = group(rows, whole, all === inRows ? ofRecords.inRows : undefined);
  const kept = new Set(shown);
  const folded = rows.filter((row) => !kept.has(row));
  const inShown = folded.length === 0 ? inRows : isDisjoint || shown.length < 2 ? sizeOfAll(shown) : undefined;
  if (inShown === undefined) return { shared, total, rest: folded.length > 0 ? group(folded) : undefined };
  return { shared, total, rest: all > inShown ? group(folded, all - inShown) : undefined };
}
