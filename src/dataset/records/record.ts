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
  'authored',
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
  'passToPass',
  'patch',
  'testPatch',
  'commits',
] as const;

/** What a field means to this tool, whatever the corpus calls it. */
export type Role = (typeof ROLES)[number];

/** The roles whose values are read as UTC days. The scanner takes them in this order. */
export const DATE_ROLES: readonly Role[] = ['date', 'validated', 'authored'];

/** A parsed record, together with its value for each role. */
export interface Entry {
  fields: Fields;
  /** The value of each role that the record fills. The `DATE_ROLES` are UTC days, as YYYY-MM-DD. */
  role: Partial<Record<Role, string>>;
  /** The columns that each role was read from. Records with the same keys share one object. */
  columns: Partial<Record<Role, string[]>>;
  /** True if the record names no licence, and `role.license` was identified from its project's texts. */
  isIdentified?: boolean;
  split?: string;
  /** The side table's row for the record's project. */
  project?: Fields;
  /** The hash of the whole record. The scanner gives it where `fields` has only some of the fields. */
  readonly digest?: string;
}

/** Returns a record's values for a role as a list. Only `language` can have several, which are stored one to a line. */
export function roleValues({ role }: Pick<Entry, 'role'>, name: Role): string[] {
  const value = role[name];
  if (value === undefined) return [];
  return name === 'language' ? value.split('\n') : [value];
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Maps each value of an object, and keeps the keys. Anything that is not an object gives an empty object. */
export function mapValues<Result>(object: unknown, map: (value: Value) => Result): Record<string, Result> {
  return Object.fromEntries(Object.entries(isFields(object) ? object : {}).map(([key, value]) => [key, map(value)]));
}

/** Normalises a column's name for comparison: lower case, without spaces, `_` and `-`. */
export function normalizedName(column: string): string {
  return column.toLowerCase().replace(/[\s_-]/g, '');
}
