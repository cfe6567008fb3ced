import { roleByName } from '../../config/usual-names.ts';
import { increment } from '../../records/collector.ts';
import { type Fields, isFields, type Value } from '../../records/record.ts';
import type { JsonSettings } from './settings.ts';

/**
 * In an object of objects, the outer or the inner keys are field names. Whichever are more numerous are unlikely to be,
 * once there are more than this.
 */
const MAX_FIELDS = 30;

/** The table that pandas writes for `orient="split"`. It has nothing to do with a corpus's splits. */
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

/**
 * Detects whether the keys of an object of objects, or of lists, are record ids or column names. Returns undefined if
 * unclear.
 */
export function detectTable(object: Fields, settings: JsonSettings): 'byId' | 'byColumn' | undefined {
  const outer = Object.keys(object);
  const values = Object.values(object);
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

  // A long list of ids may by chance include a role's name, or an id with no digit, so those tests need few keys.
  const areFew = (keys: string[]): boolean => keys.length <= Math.max(MAX_FIELDS, Math.min(outer.length, inner.length));
  // Each test says whether some keys look like field names. The first test that tells outer from inner keys decides.
  const tests: ((keys: string[]) => boolean)[] = [
    (keys) => areFew(keys) && keys.some(isRole),
    (keys) => !keys.every((key) => /^\d+$/.test(key)),
    (keys) => areFew(keys) && !keys.every((key) => /\d/.test(key)),
  ];
  const decisive = tests.find((areNames) => areNames(outer) !== areNames(inner));
  if (decisive?.(outer)) return isGrid && !inner.some((key) => /^(name|url)$/.test(key)) ? 'byColumn' : undefined;
  if (decisive) return areAlike ? 'byId' : undefined;

  // The keys did not decide, so use the types: a column's values share one type, and a record's seldom do.
  if (!areAlike || Math.max(outer.length, inner.length) < 3) return undefined;
  const byOuter = values.every((value) => hasOneType(Object.values(value)));
  const byInner = inner.slice(0, 100).every((name) => hasOneType(values.map((value) => value[name])));
  if (byInner && !byOuter && outer.length >= 3) return 'byId';
  return byOuter && !byInner && isGrid && inner.length >= 3 ? 'byColumn' : undefined;
}

/** Makes a function that tests whether a column name fills a role, through the config or as a usual name. */
function roleColumnTest({ roles = {} }: JsonSettings): (name: string) => boolean {
  const configured = Object.values(roles).flatMap((role) => (typeof role === 'object' ? role.from : role || []));
  return (name) => configured.includes(name) || roleByName(name) !== undefined;
}

function hasOneType(values: (Value | undefined)[]): boolean {
  return new Set(values.flatMap((value) => (value === null || value === undefined ? [] : typeof value))).size <= 1;
}
