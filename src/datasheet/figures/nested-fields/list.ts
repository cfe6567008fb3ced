// Decides which of the keys inside a record's objects are fields, and which may be data that the page must not print.

import type { Config } from '../../../dataset/config/config.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { distinct, sortedBy } from '../../../dataset/text/order.ts';
import type { NestedField } from '../coverage.ts';

export interface FieldCount {
  records: number;
  /** The number of the last record that filled it, so that a record with several items counts once. */
  lastRecord: number;
  /** How many objects have its key. */
  holders: number;
  types: string[];
  inObject?: ObjectCount;
  inItems?: ObjectCount;
}

export interface ObjectCount {
  objects: number;
  /** Null once there are more than `MAX_KEYS`. */
  fields: Map<string, FieldCount> | null;
}

/** Objects with more keys between them are maps, whose keys are data. This also limits the rows under one field. */
export const MAX_KEYS = 40;
export const MAX_DEPTH = 3;
/** A key that is no such name, as a path, an address, a number or a person's name is not, shows that its object is a map. */
const FIELD_NAME = /^(?![\da-f]{12,}$)[\p{L}_$@][\p{L}\d_-]*$/u;
/** An object under such a name, whose values are all of one type, may have people's logins as its keys. */
const OF_PEOPLE =
  /(annotator|author|committer|contributor|judge|labell?er|member|owner|rater|reviewer|user|worker)s$|(by|per)_?(annotator|author|login|name|rater|reviewer|user|worker)$|(votes|ratings|reviews|annotations|people)$/i;

/** Lists the fields inside each top-level field. Where they are too many, the deepest are left out. */
export function listNestedFields(topLevel: Map<string, FieldCount>, config: Config): NestedField[] {
  const described = new Set(Object.keys(config.fields).flatMap((key) => key.split(',').map((name) => name.trim())));
  return sortedBy(topLevel, ([name]) => name).flatMap(([name, field]) => {
    const rowsTo = (depth: number): NestedField[] =>
      rowsInside(maskAddresses(name.trim().normalize()), field, depth, described);
    let depth = MAX_DEPTH;
    while (depth > 1 && rowsTo(depth).length > MAX_KEYS) depth--;
    return rowsTo(depth);
  });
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
