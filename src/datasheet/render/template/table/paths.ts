import type { Row } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { distinct } from '../../../../dataset/text/order.ts';
import { didYouMean, listed, quoted } from '../../../../dataset/text/phrases.ts';
import { LookupError, lookUp } from '../../../figures/lookup.ts';
import { countsItems, labelOf } from '../../../figures/rows.ts';

/**
 * Checks a path against all the rows, and spells each nested row in it as the figures do. Throws for an unknown name,
 * and for a nested row that none of the rows has, unless that `mayBeAbsent`.
 */
export function exactPath(rows: Row[], path: string[], { mayBeAbsent = false } = {}): string[] {
  const exact: string[] = [];
  for (const key of path) {
    const lists = rows.map((row) => valueAt(row, exact)).filter(Array.isArray);
    const labels = key === 'length' ? [] : distinct(lists.flat().map(labelOf));
    const label = labels.includes(key) ? key : labels.find((each) => each.toLowerCase() === key.toLowerCase());
    if (label === undefined && labels.length > 0 && !mayBeAbsent) {
      const hint = didYouMean(key, labels) || ` Its rows are ${listed(labels, { limit: 30 })}.`;
      throw new LookupError(`\`${exact.at(-1)}\` has no row ${quoted(key)} in any row of this table.${hint}`);
    }
    exact.push(label ?? key);
  }
  // This throws for an unknown name, and says which names there are.
  for (const row of rows) lookUp(row, exact, true);
  return exact;
}

/**
 * Reads an exact path in a row. Returns undefined if a nested row is absent, which means that it has no records, and
 * null if a figure has no value. Unlike `lookUp`, it never takes the row "Go" for an absent "go".
 */
export function valueAt(row: Row, path: string[]): unknown {
  let value: unknown = row;
  for (const key of path) {
    if (Array.isArray(value)) value = key === 'length' ? value.length : value.find((item) => labelOf(item) === key);
    else if (isFields(value)) value = value[key];
    else return value;
  }
  return value;
}

export type Statistic = 'sum' | 'share' | 'min' | 'max' | 'mean' | 'quantile' | 'other';

/** Says what kind of number a path leads to, which decides whether and how the rows' values can be combined. */
export function statisticOf(rows: Row[], path: string[]): Statistic {
  const key = path.at(-1) ?? '';
  const parent = rows.map((row) => valueAt(row, path.slice(0, -1))).find(isFields);
  if (path.length === 1 || (parent && 'records' in parent)) {
    const hasItems = parent === undefined || countsItems(parent);
    if (key === 'records' || (hasItems && key === 'items')) return 'sum';
    return key === 'share' || (hasItems && key === 'itemShare') ? 'share' : 'other';
  }
  if (parent === undefined) return 'other';
  if (key === 'total') return 'sum';
  return key === 'min' || key === 'max' || key === 'mean' ? key : 'quantile';
}
