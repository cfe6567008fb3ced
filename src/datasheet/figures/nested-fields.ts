// Counts the fields inside a record's objects and lists of objects, for the field table.

import type { Config } from '../../dataset/config/config.ts';
import { type Collector, mergeMaps, readingOnly } from '../../dataset/records/collector.ts';
import type { PartChooser } from '../../dataset/records/feed.ts';
import { type Fields, isFields, type Value } from '../../dataset/records/record.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { distinct, sortedBy } from '../../dataset/text/order.ts';
import { isFilled, typeName } from './built-in/fields.ts';

/** A field such as `failure.category`, or `comments[].category` in a list's items. */
export interface NestedField {
  value: string;
  /** The records that fill it, in at least one item. */
  records: number;
  types: string[];
}

interface FieldCount {
  records: number;
  /** The number of the last record that filled it, so that a record with several items counts once. */
  lastRecord: number;
  /** How many objects have its key. */
  holders: number;
  types: string[];
  inObject?: ObjectCount;
  inItems?: ObjectCount;
}

interface ObjectCount {
  objects: number;
  /** Null once there are more than `MAX_KEYS`. */
  fields: Map<string, FieldCount> | null;
}

interface State {
  records: number;
  fields: Map<string, FieldCount>;
}

/** Objects with more keys between them are maps, whose keys are data. This also limits the rows under one field. */
const MAX_KEYS = 40;
const MAX_DEPTH = 3;
/** A key that is no such name, as a path, an address, a number or a person's name is not, shows that its object is a map. */
const FIELD_NAME = /^(?![\da-f]{12,}$)[\p{L}_$@][\p{L}\d_-]*$/u;
/** An object under such a name, whose values are all of one type, may have people's logins as its keys. */
const OF_PEOPLE =
  /(annotator|author|committer|contributor|judge|labell?er|member|owner|rater|reviewer|user|worker)s$|(by|per)_?(annotator|author|login|name|rater|reviewer|user|worker)$|(votes|ratings|people)$/i;

export function nestedFieldCollector(config: Config): Collector<State, NestedField[]> {
  const described = new Set(Object.keys(config.fields).flatMap((key) => key.split(',').map((name) => name.trim())));
  return readingOnly(fieldsWithObjects, {
    start: (): State => ({ records: 0, fields: new Map() }),
    add(state, { fields }) {
      state.records++;
      for (const name of Object.keys(fields)) {
        const value = fields[name];
        if (typeof value === 'object' && value !== null) addInner(fieldIn(state.fields, name), value, state.records, 1);
      }
    },
    merge: (a, b) => ({ records: Math.max(a.records, b.records), fields: mergeMaps(a.fields, b.fields, mergeFields) }),
    finish: ({ fields }) =>
      sortedBy(fields, ([name]) => name).flatMap(([name, field]) => {
        const rowsTo = (depth: number): NestedField[] =>
          rowsInside(maskAddresses(name.trim().normalize()), field, depth, described);
        let depth = MAX_DEPTH;
        while (depth > 1 && rowsTo(depth).length > MAX_KEYS) depth--;
        return rowsTo(depth);
      }),
  });
}

const fieldsWithObjects: PartChooser = (shape) => {
  const fields = shape.filter(({ hasFields }) => hasFields).map(({ name }) => name);
  return fields.length > 0 ? { fields } : undefined;
};

function fieldIn(fields: Map<string, FieldCount>, name: string): FieldCount {
  let field = fields.get(name);
  if (!field) {
    field = { records: 0, lastRecord: 0, holders: 0, types: [] };
    fields.set(name, field);
  }
  return field;
}

function addInner(field: FieldCount, value: Value, record: number, depth: number): void {
  if (isFields(value)) field.inObject = addObject(field.inObject, value, record, depth);
  else if (Array.isArray(value))
    for (const item of value) if (isFields(item)) field.inItems = addObject(field.inItems, item, record, depth);
}

function addObject(
  known: ObjectCount | undefined,
  object: Fields,
  record: number,
  depth: number,
): ObjectCount | undefined {
  const keys = Object.keys(object);
  if (keys.length === 0) return known;
  const count = known ?? { objects: 0, fields: new Map() };
  count.objects++;
  for (const key of keys) {
    if (!count.fields) break;
    const [field, value] = [fieldIn(count.fields, key), object[key] ?? null];
    if (count.fields.size > MAX_KEYS) count.fields = null;
    field.holders++;
    if (value === null) continue;
    const type = typeName(value);
    if (!field.types.includes(type)) field.types.push(type);
    if (field.lastRecord !== record && isFilled(value)) {
      field.lastRecord = record;
      field.records++;
    }
    if (depth < MAX_DEPTH) addInner(field, value, record, depth + 1);
  }
  return count;
}

function mergeFields(a: FieldCount, b: FieldCount): FieldCount {
  return {
    records: a.records + b.records,
    lastRecord: 0,
    holders: a.holders + b.holders,
    types: distinct([...a.types, ...b.types]),
    inObject: mergeObjects(a.inObject, b.inObject),
    inItems: mergeObjects(a.inItems, b.inItems),
  };
}

function mergeObjects(a: ObjectCount | undefined, b: ObjectCount | undefined): ObjectCount | undefined {
  if (!a || !b) return a ?? b;
  const fields = a.fields && b.fields && mergeMaps(a.fields, b.fields, mergeFields);
  return { objects: a.objects + b.objects, fields: fields && fields.size <= MAX_KEYS ? fields : null };
}

/** Lists the fields inside one, down to `depth` levels. A key that may be data is listed only if the config describes it. */
function rowsInside(
  path: string,
  { inObject, inItems }: FieldCount,
  depth: number,
  described: Set<string>,
): NestedField[] {
  const rowsOf = (prefix: string, count: ObjectCount | undefined): NestedField[] => {
    if (!count?.fields || depth === 0) return [];
    const hasFields = !mayBeMap(path, count.objects, count.fields);
    return sortedBy(count.fields, ([key]) => key).flatMap(([key, field]) => {
      const value = prefix + key.normalize();
      const isListed = described.has(value) || (hasFields && field.holders > 1);
      const row = { value, records: field.records, types: distinct(field.types) };
      return isListed ? [row, ...rowsInside(value, field, depth - 1, described)] : [];
    });
  };
  return [...rowsOf(`${path}.`, inObject), ...rowsOf(`${path}[].`, inItems)];
}

/** Whether some objects' keys may be data, such as paths or logins, and not the names of fields. */
function mayBeMap(path: string, objects: number, fields: Map<string, FieldCount>): boolean {
  if (![...fields.keys()].every((key) => FIELD_NAME.test(key))) return true;
  const counts = [...fields.values()];
  const hasOneType = new Set(counts.flatMap(({ types }) => types)).size <= 1;
  const shared = counts.filter(({ holders }) => holders === objects).length;
  if (!hasOneType) return shared === 0;
  return (
    2 * shared < counts.length || (OF_PEOPLE.test(path) && !['name', 'login', 'id'].some((key) => fields.has(key)))
  );
}
