import { eachPiece, openCorpusFile } from '../../dataset/corpus/open.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Fields, isFields } from '../../dataset/records/record.ts';
import { asNumber } from '../../dataset/text/numbers.ts';
import { capitalized } from '../../dataset/text/phrases.ts';

/** What the corpus has at one path of its records, such as `failure.category` or `comments[].category`. */
export interface FieldPath {
  key: string;
  /** The object or the list of objects that holds this field. A top-level field has none. */
  parent?: FieldPath;
  /** How often each shape of value was seen here. `blanks` are empty texts and lists. `objects` counts a list's items too. */
  seen: { scalars: number; blanks: number; nulls: number; lists: number; objects: number };
  /** Whether some record or item that could have this key lacks it. */
  isOptional: boolean;
  /** Whether each text or number here, in a list or alone, spells a number. */
  isNumeric: boolean;
  longestValue: number;
  /** How often each filled value occurs. Undefined if there are more than `MAX_VALUES`. */
  values?: Map<string, number>;
}

const MAX_VALUES = 300;
const MAX_DEPTH = 4;
/** An object with more keys than this is a map, whose keys are data and not fields. */
const MAX_KEYS = 200;

/** Reads every record, and lists the fields at any depth, each after the one that holds it. */
export async function surveyFields({
  source,
  files,
  config,
}: Pick<Dataset, 'source' | 'files' | 'config'>): Promise<FieldPath[]> {
  type Children = Map<string, { field: FieldPath; count: number; children: Children }>;
  const add = (children: Children, object: Fields, parent: FieldPath | undefined, depth: number): void => {
    for (const [key, value] of Object.entries(object)) {
      if (!children.has(key) && parent && children.size > MAX_KEYS) return;
      const child = children.get(key) ?? { field: emptyField(key, parent), count: 0, children: new Map() };
      children.set(key, child);
      child.count++;
      for (const inner of addValue(child.field, value))
        if (depth < MAX_DEPTH) add(child.children, inner, child.field, depth + 1);
    }
  };
  const list = (children: Children, holders: number): FieldPath[] =>
    [...children.values()].flatMap(({ field, count, children: inner }) => {
      field.isOptional = count < holders;
      return [field, ...(inner.size > MAX_KEYS ? [] : list(inner, field.seen.objects))];
    });

  const top: Children = new Map();
  let records = 0;
  for (const { path } of files) {
    for await (const { fields } of eachPiece(await openCorpusFile(source, path, config))) {
      if (!fields) continue;
      records++;
      add(top, fields, undefined, 1);
    }
  }
  return list(top, records);
}

function emptyField(key: string, parent: FieldPath | undefined): FieldPath {
  const seen = { scalars: 0, blanks: 0, nulls: 0, lists: 0, objects: 0 };
  return { key, parent, seen, isOptional: false, isNumeric: true, longestValue: 0, values: new Map() };
}

/** Notes one value of a field, and returns the objects in it. */
function addValue(field: FieldPath, value: unknown): Fields[] {
  if (value === null) field.seen.nulls++;
  else if (Array.isArray(value)) field.seen.lists++;
  else if (!isFields(value)) field.seen.scalars++;
  const items = [value].flat();
  if (value === '' || items.length === 0) field.seen.blanks++;
  for (const item of items) {
    if (Array.isArray(item)) Object.assign(field, { values: undefined, isNumeric: false, longestValue: Infinity });
    const text = typeof item === 'object' ? '' : String(item).trim();
    if (text === '') continue;
    field.isNumeric &&= asNumber(item) !== undefined;
    field.longestValue = Math.max(field.longestValue, text.length);
    field.values?.set(text, (field.values.get(text) ?? 0) + 1);
    if (field.values && field.values.size > MAX_VALUES) field.values = undefined;
  }
  const objects = items.filter(isFields);
  field.seen.objects += objects.length;
  return objects;
}

/** How a custom figure reads a field: its `expression`, and the `each` that it needs if the field is in a list's items. */
export interface FieldReading {
  each?: string;
  expression: string;
}

/** CEL that computes something from a field's value, such as its size, and what stands for that where it has none. */
export interface DerivedValue {
  from(path: string): string;
  ifMissing: string;
}

/**
 * Writes the CEL that gives a field's value, or `null` in a record that lacks it. With `derived`, it gives a result of
 * that value. Returns undefined if one figure cannot read the field: it lies in a list inside a list, or in a field that
 * is an object in some records only.
 */
export function readingOf(field: FieldPath, derived?: DerivedValue): FieldReading | undefined {
  const chain = (each: FieldPath): FieldPath[] => [...(each.parent ? chain(each.parent) : []), each];
  const steps = chain(field);
  const [list, second] = steps.slice(0, -1).filter(({ seen }) => seen.lists > 0);
  if (second || steps.slice(0, -1).some(({ seen }) => seen.scalars > 0)) return undefined;
  if (!list) return { expression: guardedPath('record', steps, derived) };
  if (list.longestValue > 0) return undefined;
  const inItem = steps.indexOf(list) + 1;
  return {
    each: guardedPath('record', steps.slice(0, inItem)),
    expression: guardedPath('item', steps.slice(inItem), derived),
  };
}

/** Guards every step, since a later record may lack a field that all of today's have. */
function guardedPath(variable: string, steps: FieldPath[], derived?: DerivedValue): string {
  const guards: string[] = [];
  let path = variable;
  for (const [index, { key }] of steps.entries()) {
    const isName = /^[a-z_]\w*$/i.test(key) && !['in', 'null', 'true', 'false'].includes(key);
    if (index > 0) guards.push(`${path} != null`);
    guards.push(isName ? `has(${path}.${key})` : `${JSON.stringify(key)} in ${path}`);
    path += isName ? `.${key}` : `[${JSON.stringify(key)}]`;
  }
  if (derived) guards.push(`${path} != null`);
  const value = derived?.from(path) ?? path;
  return `${guards.join(' && ')} ? ${value} : ${derived?.ifMissing ?? null}`;
}

/** Makes a name that a template can write without brackets, such as `bugId` for "bug.id". */
export function plainName(field: string): string {
  const name = field.replace(/[^a-z\d]+(.?)/gi, (_, next: string) => next.toUpperCase());
  const isTaken = ['value', 'records', 'share', 'items', 'itemShare'].includes(name);
  return /^[a-z]/i.test(name) && !isTaken ? name : `field${capitalized(name)}`;
}

export function freeKey(name: string, taken: object): string {
  let key = name;
  for (let number = 2; Object.hasOwn(taken, key); number++) key = `${name}${number}`;
  return key;
}
