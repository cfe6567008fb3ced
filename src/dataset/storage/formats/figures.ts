import { isDeepStrictEqual } from 'node:util';
import { type Change, figureName, PERCENTILES } from '../../records/figures.ts';
import { type Fields, isFields, type Value } from '../../records/record.ts';
import { byCodePoint, distinct } from '../../text/order.ts';
import { listed } from '../../text/phrases.ts';
import { objectByLine } from './json.ts';

/**
 * Among stored rows that overlap, this key holds their number of distinct records. No row of a custom figure has the
 * empty value.
 */
export const OVERLAP_KEY = '';
/**
 * In a stored figure that counts items, these keys hold the denominator of `itemShare` and, among rows that share items,
 * their number of distinct items. No row of a custom figure has a value that starts with a space.
 */
export const ALL_ITEMS_KEY = ' allItems';
export const ITEM_OVERLAP_KEY = ' distinctItems';

/** Converts a fraction, which is stored as a string, back to a number. Returns any other value unchanged. */
export function storedNumber(value: Value): Value {
  return typeof value === 'string' && String(Number(value)) === value && !Number.isInteger(Number(value))
    ? Number(value)
    : value;
}

/** Formats figures as JSON with sorted keys, one key or table row a line, so that a new record makes a small diff. */
export function formatStored(value: Value): string {
  if (!isFields(value)) return JSON.stringify(value);
  const isRow = typeof value.records === 'number' && !('emails' in value) && !('byField' in value);
  if (isRow) return inline(value);
  return objectByLine(Object.keys(value).map((key) => [key, formatStored(value[key] ?? null)]));
}

function inline(value: Value): string {
  if (!isFields(value)) return JSON.stringify(value);
  return `{ ${Object.keys(value)
    .sort(byCodePoint)
    .map((key) => `${JSON.stringify(key)}: ${inline(value[key] ?? null)}`)
    .join(', ')} }`;
}

/** Lists the figures that differ between two stored versions, the headline ones first. */
export function changesBetween(before: unknown, after: unknown): Change[] {
  const old = flatten(before, after);
  const now = flatten(after, before);
  return distinct([...old.keys(), ...now.keys()])
    .filter((figure) => !isDeepStrictEqual(old.get(figure), now.get(figure)))
    .map((figure) => ({
      figure,
      from: displayValue(old.get(figure), now.get(figure)),
      to: displayValue(now.get(figure), old.get(figure)),
    }))
    .sort((a, b) => sortRank(a.figure) - sortRank(b.figure));
}

type Leaf = string | number | string[];

/** Returns what to show for one side of a change. A list shows the items that `other` lacks, and "…" for the rest. */
function displayValue(leaf: Leaf | undefined, other: Leaf | undefined): Change['from'] {
  if (!Array.isArray(leaf)) return leaf ?? null;
  const shared = new Set(Array.isArray(other) ? other : []);
  const unshared = leaf.filter((item) => !shared.has(item));
  return [unshared.length < leaf.length && '…', listed(unshared, { limit: 8 })].filter(Boolean).join(' ');
}

const HEADLINES = ['records', 'projects', 'snapshot', 'dates'];
const DETAILS = ['fields', 'splits', 'sets'];

/** Returns a figure's sort key: the headlines come first, the details last, and all others between them. */
function sortRank(figure: string): number {
  const [name = ''] = figure.split('.');
  return HEADLINES.includes(name) ? HEADLINES.indexOf(name) : HEADLINES.length + 1 + DETAILS.indexOf(name);
}

/** False for what is stored but is no figure, and for a percentile if the other statistics were stored without any. */
function isComparable(key: string, value: Fields, other: unknown): boolean {
  if ([OVERLAP_KEY, ALL_ITEMS_KEY, ITEM_OVERLAP_KEY].includes(key)) return isFields(value[key]);
  const isStats = (figure: unknown): figure is Fields =>
    isFields(figure) && !('records' in figure) && 'total' in figure && !isFields(figure.total);
  return !(PERCENTILES.includes(key) && isStats(other) && other.median !== null && !(key in other));
}

/** Flattens nested figures into a map by dotted name. For speed, skips values that are identical in `other`. */
function flatten(
  value: unknown,
  other: unknown,
  path: string[] = [],
  flat = new Map<string, Leaf>(),
): Map<string, Leaf> {
  if (isFields(value)) {
    for (const key of Object.keys(value)) {
      const counterpart = isFields(other) ? other[key] : undefined;
      if (value[key] !== counterpart && isComparable(key, value, other))
        flatten(value[key], counterpart, [...path, key], flat);
    }
  } else if (Array.isArray(value)) flat.set(figureName(path), value.map(String));
  else if (value !== null && value !== undefined) {
    const figure = storedNumber(value as Value);
    flat.set(figureName(path), typeof figure === 'number' ? figure : String(figure));
  }
  return flat;
}
