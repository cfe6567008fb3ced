import type { Fields } from '../../../dataset/records/record.ts';
import type { FieldType, ValueType } from '../../../dataset/storage/formats/file-contents.ts';
import { columnsOf, INTEGERS, isOnly, mayBeMissing, NUMBERS } from '../contents/column-types.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { formatOf } from '../contents/file-formats.ts';

/**
 * Returns the `features` of a config, which declare its columns' types, or undefined if it needs none. Without them
 * `load_dataset` takes the types from its first batch of records, and fails on a later batch that differs.
 */
export function hubFeatures(files: DescribedFile[]): Fields[] | undefined {
  const [first] = files;
  if (!first?.contents || formatOf(first) === 'Parquet') return undefined;
  if (files.length === 1 && !first.contents.isLarge) return undefined;
  if (formatOf(first) === 'CSV')
    return columnsOf(files).map((column) => ({ name: column.name, dtype: cellType(column) }));
  // The records of a JSON object are read by pandas, which leaves most dates as text.
  return namedFeatures(columnsOf(files), first.shape ? 'string' : 'timestamp[s]');
}

/** pandas reads the cells, and cannot leave a gap in a column of integers or of booleans. */
function cellType(column: FieldType): string {
  if (!mayBeMissing(column) && isOnly(column, ['boolean'])) return 'bool';
  if (!mayBeMissing(column) && isOnly(column, INTEGERS)) return 'int64';
  return isOnly(column, ['integer', 'float']) ? 'float64' : 'string';
}

function namedFeatures(fields: FieldType[], dateType: string): Fields[] {
  return fields.map((field) => ({ name: field.name, ...feature(field, dateType) }));
}

function feature(type: ValueType, dateType: string): Fields {
  if (type.kinds.every((kind) => kind === 'null')) return { dtype: 'null' };
  if (type.item && isOnly(type, ['list'])) return { list: feature(type.item, dateType) };
  if (type.fields?.length && isOnly(type, ['object'])) return { struct: namedFeatures(type.fields, dateType) };
  if (isOnly(type, ['boolean'])) return { dtype: 'bool' };
  if (isOnly(type, INTEGERS)) return { dtype: 'int64' };
  if (isOnly(type, [...NUMBERS, 'hugeInteger'])) return { dtype: 'float64' };
  if (isOnly(type, ['date'])) return { dtype: dateType };
  return { dtype: isOnly(type, ['text', 'blank', 'digits', 'date', 'looseDate']) ? 'string' : 'json' };
}
