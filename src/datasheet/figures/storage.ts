import { type ItemPortion, PERCENTILES, type Row } from '../../dataset/records/figures.ts';
import type { Fields, Value } from '../../dataset/records/record.ts';
import { isFields, mapValues } from '../../dataset/records/record.ts';
import { ALL_ITEMS_KEY, ITEM_OVERLAP_KEY, OVERLAP_KEY, storedNumber } from '../../dataset/storage/formats/figures.ts';
import {
  bySize,
  countsItems,
  itemPortion,
  portion,
  type Rows,
  sizeOf,
  sum,
  withItemTotals,
  withSharedRecords,
} from './rows.ts';

/** How a figure is kept in the lock and in releases.json, which hold whole numbers and strings but no shares. */
export interface FigureStorage<Result> {
  /** Returns the figure's stored form, or undefined to leave the figure out of the file. */
  store(figure: Result): Value | undefined;
  /**
   * Rebuilds the figure from its stored form. `stored` is undefined if the file was written before the figure existed.
   * `all` holds every stored figure of the same corpus, split or set.
   */
  restore(stored: Value | undefined, all: Fields): Result;
}

/** Stores a figure unchanged. This suits a figure that has no share and no rows. */
export function storedAsIs<Result>(): FigureStorage<Result> {
  return { store: (figure) => figure as Value, restore: (stored) => (stored ?? null) as Result };
}

/** Stores a figure that is a list of rows or null. Restored rows are largest first, unless `arrange` reorders them. */
export function storedAsRows<Item extends Row<unknown> = Row>(
  arrange: (rows: Row[]) => Item[] = (rows) => rows as Item[],
): FigureStorage<Item[] | null> {
  return {
    store: (rows) => rows && storeRows(rows),
    restore: (stored, all) => (stored ? arrange(restoreRows(stored, Number(all.records))) : null),
  };
}

/** Converts rows to an object keyed by each row's value, and drops their shares. */
export function storeRows(rows: Rows<Row<unknown>>): Fields {
  const { distinctRecords, itemTotals } = rows;
  const stored: [string, Value][] = rows.map(({ value, share: _, ...rest }) => {
    const kept = Object.entries(rest).filter(([name]) => !(itemTotals && name === 'itemShare'));
    return [String(value), mapValues(Object.fromEntries(kept), storeByShape)];
  });
  if (distinctRecords !== undefined) stored.push([OVERLAP_KEY, distinctRecords]);
  if (itemTotals) stored.push([ALL_ITEMS_KEY, itemTotals.all]);
  if (itemTotals && itemTotals.inRows < sum(rows.map(sizeOf))) stored.push([ITEM_OVERLAP_KEY, itemTotals.inRows]);
  return Object.fromEntries(stored);
}

export function restoreRows(stored: Value | undefined, total: number): Row[] {
  const fields = isFields(stored) ? stored : {};
  const { [OVERLAP_KEY]: overlap, [ALL_ITEMS_KEY]: allItems, [ITEM_OVERLAP_KEY]: itemOverlap } = fields;
  const restored = Object.entries(fields)
    .filter((entry): entry is [string, Fields] => isFields(entry[1]))
    .map(([value, { records = 0, ...rest }]) => ({
      value,
      ...portion(Number(records), total),
      ...restoreItems(rest, allItems),
      ...mapValues(rest, (figure) => restoreByShape(figure, Number(records))),
    }))
    .sort(bySize);
  const rows = typeof overlap === 'number' ? withSharedRecords(restored, overlap) : restored;
  if (typeof allItems !== 'number') return rows;
  return withItemTotals(rows, { all: allItems, inRows: Number(itemOverlap ?? sum(rows.map(sizeOf))) });
}

function restoreItems({ items }: Fields, allItems: Value | undefined): ItemPortion | undefined {
  return typeof allItems === 'number' ? itemPortion(Number(items), allItems) : undefined;
}

/** Stores a figure of any kind, such as a custom one. A fraction becomes text, so that its digits never change. */
export function storeByShape(figure: unknown): Value {
  if (typeof figure === 'number') return Number.isInteger(figure) ? figure : String(figure);
  if (Array.isArray(figure)) return figure.every(isFields) ? storeRows(figure as unknown as Row[]) : figure;
  if (!isFields(figure)) return figure as Value;
  if (countsItems(figure)) {
    const { records, items, itemShare } = figure;
    // With no items, any denominator gives the same share.
    return { records, items, [ALL_ITEMS_KEY]: items && Math.round(items / itemShare) };
  }
  if (typeof figure.records === 'number') return { records: figure.records };
  // A percentile without a value is left out, so that statistics that were stored without any keep their bytes.
  const kept = Object.entries(figure).filter(([name, value]) => value !== null || !PERCENTILES.includes(name));
  return mapValues(Object.fromEntries(kept), storeByShape);
}

/**
 * Reverses `storeByShape`. A release may be older than the current config, so the figure's kind is inferred from the
 * stored value: a count has `records`, statistics have `total`, and any other object is rows.
 */
export function restoreByShape(stored: Value, total: number): unknown {
  if (!isFields(stored)) return storedNumber(stored);
  if (typeof stored.records === 'number')
    return { ...portion(stored.records, total), ...restoreItems(stored, stored[ALL_ITEMS_KEY]) };
  if (!('total' in stored) || isFields(stored.total)) return restoreRows(stored, total);
  const percentiles = PERCENTILES.map((name) => [name, stored[name] ?? null]);
  return mapValues({ ...stored, ...Object.fromEntries(percentiles) }, storedNumber);
}
