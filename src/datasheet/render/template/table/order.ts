import { figurePath, type Row } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { byNumberOrText } from '../../../../dataset/text/order.ts';
import { LookupError } from '../../../figures/lookup.ts';
import { countsItems } from '../../../figures/rows.ts';
import { asRows, asText } from '../arguments.ts';
import { exactPath, valueAt } from './paths.ts';

/** Orders rows for `sort=`: by `value` ascending, or by any other path largest first. Rows without a value come last. */
export function sorted(rows: Row[], sort: string | undefined): Row[] {
  if (sort === undefined) return rows;
  if (sort === 'value') return rows.toSorted((a, b) => byNumberOrText(a.value, b.value));
  const path = exactPath(rows, figurePath(sort), { mayBeAbsent: true });
  const size = (row: Row): number => {
    const figure = valueAt(row, path) ?? -Number.MAX_VALUE;
    const number = countsItems(figure) ? figure.items : isFields(figure) ? (figure.total ?? figure.records) : figure;
    if (typeof number === 'number') return number;
    throw new LookupError('`sort=` must be "value", or name a number in each row, such as "records".');
  };
  return rows.toSorted((a, b) => size(b) - size(a));
}

/** Orders the items of `{{#each ITEMS sort=…}}` as `table` orders its rows. A plain item is its own `value`. */
export function sortedItems(items: unknown, sort: unknown): unknown {
  if (items === null || items === undefined) return items;
  const itemOfRow = new Map(asRows(items).map((item) => [(isFields(item) ? item : { value: item }) as Row, item]));
  const rows = [...itemOfRow.keys()];
  // This throws if the items have no `value`.
  if (sort === 'value') exactPath(rows, [sort]);
  return sorted(rows, asText(sort)).map((row) => itemOfRow.get(row));
}
