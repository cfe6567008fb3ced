import type { Scalar } from '../../../dataset/records/figures.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { byNumberOrText } from '../../../dataset/text/order.ts';
import { quoted } from '../../../dataset/text/phrases.ts';
import { ExpressionError } from './cel.ts';

/**
 * Returns the items to count for an expression's value: the value itself, or each distinct item of a list. Empty items
 * are dropped.
 */
export function itemsOf(value: unknown): Scalar[] {
  const items = [value].flat().map((item) => {
    if (typeof item === 'string') return item.trim().normalize();
    if (typeof item === 'bigint') return Number.isSafeInteger(Number(item)) ? Number(item) : String(item);
    if (typeof item !== 'object' || item === null) return item as Scalar | null;
    throw new ExpressionError('It must give a text, a number or a list of those, and gave an object');
  });
  return [...new Set(items)].filter((item): item is Scalar => item !== null && item !== undefined && item !== '');
}

/** Like `itemsOf`, but masks email addresses so that the items can be printed. */
export function labelsOf(value: unknown): Scalar[] {
  return [...new Set(itemsOf(value).map((item) => (typeof item === 'string' ? maskAddresses(item) : item)))];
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
