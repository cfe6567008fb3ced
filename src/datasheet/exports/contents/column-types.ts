import type { FieldType, Kind, ValueType } from '../../../dataset/storage/formats/file-contents.ts';
import { distinct, groupBy, sortedBy } from '../../../dataset/text/order.ts';
import type { DescribedFile } from './describe-files.ts';

export const INTEGERS: readonly Kind[] = ['integer', 'bigInteger'];
export const NUMBERS: readonly Kind[] = [...INTEGERS, 'float'];

/** Whether some value is not null, and every such value is of one of these kinds. */
export function isOnly({ kinds }: ValueType, allowed: readonly Kind[]): boolean {
  return kinds.some((kind) => kind !== 'null') && kinds.every((kind) => kind === 'null' || allowed.includes(kind));
}

/** Whether a value of this kind is found here or at any depth below. */
export function hasKind(type: ValueType, kind: Kind): boolean {
  const inner = [...(type.item ? [type.item] : []), ...(type.fields ?? [])];
  return type.kinds.includes(kind) || inner.some((each) => hasKind(each, kind));
}

export function mayBeMissing({ kinds, isOptional }: FieldType): boolean {
  return Boolean(isOptional) || kinds.includes('null');
}

/** Returns the columns of several files, as one table of all their records would have them. */
export function columnsOf(files: DescribedFile[]): FieldType[] {
  return mergeFields(files.map(({ contents }) => contents?.columns ?? []));
}

/** Returns the columns that a partitioned Parquet file keeps in its folders' names, as in license=MIT/. */
export function partitionColumns({ path }: DescribedFile): string[] {
  return Array.from(path.matchAll(/([^/=]+)=[^/]*\//g), ([, name = '']) => name);
}

function mergeFields(lists: FieldType[][]): FieldType[] {
  const groups = groupBy(lists.flat(), ({ name }) => name);
  return sortedBy(groups, ([name]) => name).map(([name, group]) => ({
    name,
    isOptional: group.length < lists.length || group.some(({ isOptional }) => isOptional),
    ...mergeTypes(group),
  }));
}

function mergeTypes(types: ValueType[]): ValueType {
  const items = types.flatMap(({ item }) => item ?? []);
  const objects = types.filter(({ kinds }) => kinds.includes('object'));
  const fields = objects.flatMap((type) => (type.fields ? [type.fields] : []));
  return {
    kinds: distinct(types.flatMap(({ kinds }) => kinds)) as Kind[],
    hasSmallNumber: types.some(({ hasSmallNumber }) => hasSmallNumber),
    item: items.length > 0 ? mergeTypes(items) : undefined,
    fields: objects.length > 0 && fields.length === objects.length ? mergeFields(fields) : undefined,
  };
}
