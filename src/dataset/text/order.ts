import { asNumber } from './numbers.ts';

const SURROGATE = /[\uD800-\uDFFF]/;

/** Orders strings by code point. `<` orders by UTF-16 unit, which puts an emoji before U+FFFD. */
export function byCodePoint(a: string, b: string): number {
  if (!SURROGATE.test(a) && !SURROGATE.test(b)) return byUnit(a, b);
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index++) {
    if (a[index] !== b[index]) return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  }
  return a.length - b.length;
}

function byUnit(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function sortedBy<Item>(items: Iterable<Item>, key: (item: Item) => string): Item[] {
  const keyed = Array.from(items, (item) => ({ item, key: key(item) }));
  const order = keyed.some((each) => SURROGATE.test(each.key)) ? byCodePoint : byUnit;
  return keyed.sort((a, b) => order(a.key, b.key)).map((each) => each.item);
}

/** Returns the distinct strings, sorted by code point. */
export function distinct(values: Iterable<string>): string[] {
  const texts = [...new Set(values)];
  return texts.some((text) => SURROGATE.test(text)) ? texts.sort(byCodePoint) : texts.sort();
}

/**
 * Returns the string that sorts first by code point. This chooses between spellings regardless of which was read first.
 */
export function firstByCodePoint<Value extends string | undefined>(a: Value, b: Value): Value {
  if (a === undefined || b === undefined) return a ?? b;
  return a === b || byCodePoint(a, b) < 0 ? a : b;
}

/** Makes a key that is equal for texts which differ only in letter case or Unicode form. */
export function foldedKey(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

export function groupBy<Item>(items: Iterable<Item>, key: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** Orders numbers by size, even those written as text, and puts other values after them, by code point. */
export function byNumberOrText(a: unknown, b: unknown): number {
  return (asNumber(a) ?? Infinity) - (asNumber(b) ?? Infinity) || byCodePoint(String(a), String(b));
}
