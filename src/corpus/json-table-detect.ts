import { roleByName } from '../config/usual-names.ts';
import { increment } from '../model/collector.ts';
import { type Fields, isFields, type Value } from '../model/record.ts';
import type { JsonSettings } from './json-settings.ts';

/** Past this many, the longer of a table's two sets of keys is not assumed to be its field names. */
const MAX_FIELDS = 30;

/** What pandas writes for `orient="split"`. */
export interface SplitTable extends Fields {
  columns: Value[];
  data: Value[][];
}

export function isSplitTable(object: Fields): object is SplitTable {
  return (
    Object.keys(object).every((name) => ['columns', 'index', 'data'].includes(name)) &&
    Array.isArray(object.columns) &&
    Array.isArray(object.data) &&
    object.data.every(Array.isArray)
  );
}

/** Whether the keys of an object of objects, or of lists, are ids or the names of columns. Nothing if that is unclear. */
export function detectTable(object: Fields, settings: JsonSettings): 'byId' | 'byColumn' | undefined {
  const [outer, values] = [Object.keys(object), Object.values(object)];
  const isRole = roleColumnTest(settings);
  if (values.every(Array.isArray)) {
    const isEven = values.every(({ length }) => length === values[0]?.length);
    const hasRoleColumn = outer.some((name, index) => isRole(name) && !values[index]?.some(isFields));
    return isEven && hasRoleColumn ? 'byColumn' : undefined;
  }
  if (!values.every(isFields)) return undefined;

  const counts = new Map<string, number>();
  for (const value of values) for (const name of Object.keys(value)) increment(counts, name);
  const inner = [...counts.keys()];
  const isGrid = inner.every((name) => counts.get(name) === outer.length);
  const isCommon = (name: string): boolean => 2 * (counts.get(name) ?? 0) > outer.length;
  const areAlike = values.every((value) => Object.keys(value).some(isCommon));

  // Among many ids, one may well be a role's name, or lack a digit.
  const areFew = (keys: string[]): boolean => keys.length <= Math.max(MAX_FIELDS, Math.min(outer.length, inner.length));
  // Each test says whether some keys are names of fields, and the strongest test is first.
  const tests: ((keys: string[]) => boolean)[] = [
    (keys) => areFew(keys) && keys.some(isRole),
    (keys) => !keys.every((key) => /^\d+$/.test(key)),
    (keys) => areFew(keys) && !keys.every((key) => /\d/.test(key)),
  ];
  const decisive = tests.find((areNames) => areNames(outer) !== areNames(inner));
  if (decisive?.(outer)) return isGrid && !inner.some((key) => /^(name|url)$/.test(key)) ? 'byColumn' : undefined;
  if (decisive) return areAlike ? 'byId' : undefined;

  // A column has values of one type, and a record seldom does.
  if (!areAlike || Math.max(outer.length, inner.length) < 3) return undefined;
  const byOuter = values.every((value) => hasOneType(Object.values(value)));
  const byInner = inner.slice(0, 100).every((name) => hasOneType(values.map((value) => value[name])));
  if (byInner && !byOuter && outer.length >= 3) return 'byId';
  return byOuter && !byInner && isGrid && inner.length >= 3 ? 'byColumn' : undefined;
}

/** Makes a test of whether a name is that of a role's column, in the config or among the usual names. */
function roleColumnTest({ roles = {} }: JsonSettings): (name: string) => boolean {
  const configured = Object.values(roles).flatMap((role) => (typeof role === 'object' ? role.from : role || []));
  return (name) => configured.includes(name) || roleByName(name) !== undefined;
}

function hasOneType(values: (Value | undefined)[]): boolean {
  return new Set(values.flatMap((value) => (value === null || value === undefined ? [] : typeof value))).size <= 1;
}
