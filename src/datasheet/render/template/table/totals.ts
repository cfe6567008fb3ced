import type { Stats } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { withoutNoise } from '../../../figures/custom/stats.ts';
import { countsItems, type Rows, sum } from '../../../figures/rows.ts';
import { type Statistic, valueAt } from './paths.ts';
import type { CombinedRows } from './row-groups.ts';

/** Returns a path's value for a group of rows, or undefined if it cannot be computed exactly from theirs. */
export function combined(group: CombinedRows, path: string[], statistic: Statistic): number | undefined {
  const key = path.at(-1) as keyof CombinedRows['own'];
  if (path.length === 1) return statistic === 'other' ? undefined : group.own[key];
  const { rows } = group;
  const parent = path.slice(0, -1);
  const isExact = key === 'records' || key === 'share' ? group.hasExactRecords : group.isExact;
  if (!isExact || rows.some((row) => valueAt(row, parent) === null)) return undefined;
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
  const whole =
    key === 'share'
      ? sum(numbersAt([...path.slice(0, isOfRow ? -3 : -2), 'records']))
      : sum(rows.map((row) => allItemsOf(valueAt(row, path.slice(0, isOfRow ? -2 : -1)))));
  return whole > 0 ? sum(numbersAt([...parent, key === 'share' ? 'records' : 'items'])) / whole : undefined;
}

/** Returns the denominator of a figure's `itemShare`. A count of no items does not tell it, and gives NaN. */
function allItemsOf(figure: unknown): number {
  if (countsItems(figure)) return Math.round(figure.items / figure.itemShare);
  return (figure as Rows | undefined)?.itemTotals?.all ?? 0;
}

/** A row may have more or fewer numbers than records. Their count is its total over its mean, unless both are zero. */
function meanOf(parts: Stats[]): number | undefined {
  const count = sum(parts.map(({ total, mean }) => (mean === null ? 0 : Math.round(total / mean))));
  return count > 0 ? sum(parts.map(({ total }) => total)) / count : undefined;
}
