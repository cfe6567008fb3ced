// Counts the fields inside a record's objects and lists of objects, for the field table.

import type { Config } from '../../../dataset/config/config.ts';
import { type Collector, mergeMaps, readingOnly } from '../../../dataset/records/collector.ts';
import type { PartChooser } from '../../../dataset/records/feed.ts';
import { type Fields, isFields, type Value } from '../../../dataset/records/record.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { isFilled, typeName } from '../built-in/fields.ts';
import type { NestedField } from '../coverage.ts';
import { type FieldCount, listNestedFields, MAX_DEPTH, MAX_KEYS, type ObjectCount } from './list.ts';

interface State {
  records: number;
  fields: Map<string, FieldCount>;
}

export function nestedFieldCollector(config: Config): Collector<State, NestedField[]> {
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
    finish: ({ fields }) => listNestedFields(fields, config),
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
