import { maskAddresses } from '../../model/addresses.ts';
import type { Scalar, Stats } from '../../model/figures.ts';
import { byNumberOrText } from '../../model/order.ts';
import { quoted } from '../../model/phrases.ts';
import { asNumber } from '../../model/record.ts';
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

/** Computes statistics from each number's count. It sums in ascending order, so record order cannot affect rounding. */
export function statsOf(counts: Map<Scalar, number>): Stats {
  const sorted = [...(counts as Map<number, number>)].sort(([a], [b]) => a - b);
  const size = sorted.reduce((sum, [, count]) => sum + count, 0);
  const total = sorted.reduce((sum, [value, count]) => sum + value * count, 0);
  const valueAtRank = (rank: number): number => {
    let cumulative = 0;
    for (const [value, count] of sorted) {
      cumulative += count;
      if (cumulative > rank) return value;
    }
    return Number.NaN;
  };
  if (size === 0) return { min: null, median: null, mean: null, max: null, total: 0 };
  // Rounding to 15 digits removes floating-point noise, so that 0.1 + 0.2 gives 0.3.
  const roundOffNoise = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  return {
    min: valueAtRank(0),
    median: roundOffNoise((valueAtRank(Math.floor((size - 1) / 2)) + valueAtRank(Math.floor(size / 2))) / 2),
    mean: total / size,
    max: valueAtRank(size - 1),
    total: roundOffNoise(total),
  };
}
