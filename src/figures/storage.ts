import type { Portion, Row } from '../model/figures.ts';
import { bySize } from '../model/order.ts';
import type { Fields, Value } from '../model/record.ts';
import { isFields, mapValues } from '../model/record.ts';
import { storedNumber } from '../stored/figures.ts';
import { portion } from './rows.ts';

/** How a figure is kept in the lock and in releases.json, which hold whole numbers and strings but no shares. */
export interface FigureStorage<Result> {
  /** Returning nothing leaves the figure out. */
  store(figure: Result): Value | undefined;
  /** `stored` is undefined if the file is older than the figure. `all` is the stored figures that it is one of. */
  restore(stored: Value | undefined, all: Fields): Result;
}

/** For a figure that has no share and no rows. */
export function storedAsIs<Result>(): FigureStorage<Result> {
  return { store: (figure) => figure as Value, restore: (stored) => (stored ?? null) as Result };
}

/** For a figure that is `{ records, share }`. */
export const storedAsPortion: FigureStorage<Portion> = {
  store: ({ records }) => ({ records }),
  restore: (stored, all) => portion(Number(isFields(stored) ? stored.records : 0), Number(all.records)),
};

/** For rows, or null. They come back largest first, unless `arrange` puts them in another order. */
export function storedAsRows<Item extends Row<unknown> = Row>(
  arrange: (rows: Row[]) => Item[] = (rows) => rows as Item[],
): FigureStorage<Item[] | null> {
  return {
    store: (rows) => rows && storeRows(rows),
    restore: (stored, all) => (stored ? arrange(restoreRows(stored, Number(all.records))) : null),
  };
}

/** Each row is stored under its value. */
export function storeRows(rows: Row<unknown>[]): Fields {
  return Object.fromEntries(rows.map(({ value, share: _, ...rest }) => [String(value), mapValues(rest, storeByShape)]));
}

export function restoreRows(stored: Value | undefined, total: number): Row[] {
  return Object.entries(isFields(stored) ? (stored as Record<string, Fields>) : {})
    .map(([value, { records = 0, ...rest }]) => ({
      value,
      ...portion(Number(records), total),
      ...mapValues(rest, (figure) => restoreByShape(figure, Number(records))),
    }))
    .sort(bySize);
}

/** Stores a figure of any kind, such as a custom one. A fraction becomes text, so that its digits never change. */
export function storeByShape(figure: unknown): Value {
  if (typeof figure === 'number') return Number.isInteger(figure) ? figure : String(figure);
  if (Array.isArray(figure)) return figure.every(isFields) ? storeRows(figure as unknown as Row[]) : figure;
  if (!isFields(figure)) return figure as Value;
  return typeof figure.records === 'number' ? { records: figure.records } : mapValues(figure, storeByShape);
}

/**
 * The reverse of `storeByShape`. A release may be older than today's config, so only the stored value can tell its kind:
 * a count has `records`, statistics have `total`, and any other object is rows.
 */
export function restoreByShape(stored: Value, total: number): unknown {
  if (!isFields(stored)) return storedNumber(stored);
  if (typeof stored.records === 'number') return portion(stored.records, total);
  return 'total' in stored && !isFields(stored.total) ? mapValues(stored, storedNumber) : restoreRows(stored, total);
}
