import type { Scalar } from '../../../dataset/records/figures.ts';
import { jsonList } from '../../../dataset/records/list-text.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { byNumberOrText } from '../../../dataset/text/order.ts';
import { quoted } from '../../../dataset/text/phrases.ts';
import { ExpressionError } from './cel.ts';

/**
 * Returns what to count for an expression's value: the value itself, or each distinct item of a list. Empty items
 * are dropped.
 */
export function scalarsOf(value: unknown): Scalar[] {
  const items = [value].flat().map((item) => {
    if (typeof item === 'string') return item.trim().normalize();
    if (typeof item === 'bigint') return Number.isSafeInteger(Number(item)) ? Number(item) : String(item);
    if (typeof item !== 'object' || item === null) return item as Scalar | null;
    throw new ExpressionError('It must give a text, a number or a list of those, and gave an object');
  });
  return [...new Set(items)].filter((item): item is Scalar => item !== null && item !== undefined && item !== '');
}

/** Like `scalarsOf`, but masks email addresses so that the values can be printed. */
export function labelsOf(value: unknown): Scalar[] {
  return [...new Set(scalarsOf(value).map((item) => (typeof item === 'string' ? maskAddresses(item) : item)))];
}

/** Returns the list that an `each` gives. Null and an empty cell have no items, and a cell may hold its list as JSON. */
export function asList(value: unknown): unknown[] {
  if (value === null || (typeof value === 'string' && value.trim() === '')) return [];
  const list = (typeof value === 'string' && jsonList(value.trim())) || value;
  if (Array.isArray(list)) return list;
  const [given, remedy] =
    typeof value === 'object'
      ? ['an object', 'Name a list inside it, or take its values with `X.map(key, X[key])`']
      : [quoted(maskAddresses(String(value))), 'Correct the record, or make a list, as `X.split(",")` does of a text'];
  throw new ExpressionError(`It must give a list, and gave ${given}`, `${remedy}.`);
}

export function numbersOf(value: unknown): number[] {
  return [value].flat().flatMap((item) => {
    const number = asNumber(item);
    if (number !== undefined && Number.isFinite(number)) return number;
    if (item === null || (typeof item === 'string' && item.trim() === '')) return [];
    throw new ExpressionError(`It must give a number, and gave ${quoted(String(item))}`);
  });
}

/** Returns the counted values in order. The number 7 and the string "7" are one value, just as they share one row. */
export function distinctValues(counts: Map<Scalar, number>): Scalar[] {
  const values = [...counts.keys()];
  return values.filter((value) => typeof value === 'string' || !counts.has(String(value))).sort(byNumberOrText);
}

/** Returns how many values `distinctValues` would give, without listing them. */
export function distinctCount(counts: Map<Scalar, number>): number {
  let count = 0;
  for (const value of counts.keys()) if (typeof value === 'string' || !counts.has(String(value))) count++;
  return count;
}
