export type Value = string | number | bigint | boolean | null | Value[] | Fields;

export interface Fields {
  [name: string]: Value;
}

/** The field that holds a record's key, where a JSON file is keyed by id. */
export const KEY_FIELD = '$key';

export const ROLES = [
  'id',
  'fingerprint',
  'project',
  'url',
  'ref',
  'commit',
  'parent',
  'license',
  'licenseFile',
  'date',
  'validated',
  'granularity',
  'language',
  'spec',
  'source',
  'sourceAfter',
  'paths',
  'subject',
  'parentDate',
  'module',
  'testFile',
  'tests',
] as const;

/** What a field means to this tool, whatever the corpus calls it. */
export type Role = (typeof ROLES)[number];

/** A record, and what it says for each role. */
export interface Entry {
  fields: Fields;
  /** An empty value is left out. The two dates are UTC days. */
  role: Partial<Record<Role, string>>;
  /** The columns behind each role. Records with the same keys share one object. */
  columns: Partial<Record<Role, string[]>>;
  /** The record names no licence, and `role.license` is the one that was identified from its project's texts. */
  isIdentified?: boolean;
  split?: string;
  /** Its project's row in the side table. */
  project?: Fields;
}

/** What a record gives for a role, as a list. Only a language can have several values, which are a line each. */
export function roleValues({ role }: Pick<Entry, 'role'>, name: Role): string[] {
  const value = role[name];
  return value === undefined ? [] : name === 'language' ? value.split('\n') : [value];
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Visits every string inside a value, at any depth. */
export function eachString(value: Value | undefined, visit: (text: string) => void): void {
  if (typeof value === 'string') visit(value);
  else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) eachString(item, visit);
  }
}

/** A number, or a text that is plainly one, as a CSV cell is. */
export function asNumber(value: unknown): number | undefined {
  const isNumber =
    typeof value === 'number' ||
    typeof value === 'bigint' ||
    (typeof value === 'string' && /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value));
  return isNumber ? Number(value) : undefined;
}

/** An object with the same keys, and each value mapped. Anything that is not an object gives an empty one. */
export function mapValues<Result>(object: unknown, map: (value: Value) => Result): Record<string, Result> {
  return Object.fromEntries(Object.entries(isFields(object) ? object : {}).map(([key, value]) => [key, map(value)]));
}

/** A column's name in lower case and without spaces, `_` and `-`, which is how names are compared. */
export function plainName(column: string): string {
  return column.toLowerCase().replace(/[\s_-]/g, '');
}
