import { isDeepStrictEqual } from 'node:util';
import { type Change, figureName } from '../model/figures.ts';
import { byCodePoint, distinct } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { isFields, type Value } from '../model/record.ts';
import { objectByLine } from './json.ts';

/** A fraction is stored as text. This gives back the number, and any other value as it is. */
export function storedNumber(value: Value): Value {
  return typeof value === 'string' && String(Number(value)) === value && !Number.isInteger(Number(value))
    ? Number(value)
    : value;
}

/** A key to a line, in order, and each row on one line, so that one new record is a small diff. */
export function formatStored(value: Value): string {
  if (!isFields(value)) return JSON.stringify(value);
  if (typeof value.records === 'number' && !('emails' in value) && !('byField' in value)) return inline(value);
  return objectByLine(Object.keys(value).map((key) => [key, formatStored(value[key] ?? null)]));
}

function inline(value: Value): string {
  if (!isFields(value)) return JSON.stringify(value);
  return `{ ${Object.keys(value)
    .sort(byCodePoint)
    .map((key) => `${JSON.stringify(key)}: ${inline(value[key] ?? null)}`)
    .join(', ')} }`;
}

/** The figures that differ between two stored sets, the headline ones first. */
export function changesBetween(before: unknown, after: unknown): Change[] {
  const [old, now] = [flatten(before, after), flatten(after, before)];
  return distinct([...old.keys(), ...now.keys()])
    .filter((figure) => !isDeepStrictEqual(old.get(figure), now.get(figure)))
    .map((figure) => ({
      figure,
      from: beside(old.get(figure), now.get(figure)),
      to: beside(now.get(figure), old.get(figure)),
    }))
    .sort((a, b) => prominence(a.figure) - prominence(b.figure));
}

type Leaf = string | number | string[];

/** One side of a change. A list shows its own items, after "…" for those that both sides have. */
function beside(leaf: Leaf | undefined, other: Leaf | undefined): Change['from'] {
  if (!Array.isArray(leaf)) return leaf ?? null;
  const shared = new Set(Array.isArray(other) ? other : []);
  const own = leaf.filter((item) => !shared.has(item));
  return [own.length < leaf.length && '…', listed(own, { limit: 8 })].filter(Boolean).join(' ');
}

const HEADLINES = ['records', 'projects', 'snapshot', 'dates'];
const DETAILS = ['fields', 'splits', 'sets'];

function prominence(figure: string): number {
  const [name = ''] = figure.split('.');
  return HEADLINES.includes(name) ? HEADLINES.indexOf(name) : HEADLINES.length + 1 + DETAILS.indexOf(name);
}

/** The figures by name, but for the many that are plainly the same in `other`. */
function flatten(
  value: unknown,
  other: unknown,
  path: string[] = [],
  flat = new Map<string, Leaf>(),
): Map<string, Leaf> {
  if (isFields(value)) {
    for (const key of Object.keys(value)) {
      const counterpart = isFields(other) ? other[key] : undefined;
      if (value[key] !== counterpart) flatten(value[key], counterpart, [...path, key], flat);
    }
  } else if (Array.isArray(value)) flat.set(figureName(path), value.map(String));
  else if (value !== null && value !== undefined) {
    const figure = storedNumber(value as Value);
    flat.set(figureName(path), typeof figure === 'number' ? figure : String(figure));
  }
  return flat;
}
