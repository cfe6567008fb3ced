import { KEY_FIELD } from '../../../dataset/records/record.ts';
import type { FieldType, ValueType } from '../../../dataset/storage/formats/file-contents.ts';
import {
  columnsOf,
  hasKind,
  INTEGERS,
  isOnly,
  mayBeMissing,
  NUMBERS,
  partitionColumns,
} from '../contents/column-types.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { formatOf, isJsonLines, mediaType } from '../contents/file-formats.ts';
import { jsonPathSteps, recordsJsonPath } from '../contents/json-shapes.ts';

/** Files that hold their records in the same way, and so can share a record set. */
export type FileGroup = [DescribedFile, ...DescribedFile[]];

/** A Croissant field, without its id and the files that it comes from. */
export interface CroissantField {
  /** The names that lead from the record to the value. */
  path: string[];
  dataType?: string;
  isRepeated: boolean;
  source?: { extract: object; transform?: object[] };
  subFields?: CroissantField[];
}

/** A field that Croissant cannot describe in a way that mlcroissant reads. `reason` completes "because". */
export interface OmittedField {
  path: string[];
  reason: string;
}

/** A value that is not an object, below a column. */
interface Leaf {
  /** The names that lead from the record to the value. They are divided where the path enters a list. */
  steps: string[][];
  type: ValueType;
}

/** pandas, which mlcroissant reads JSON Lines with, turns a column with such a name into dates if it can. */
const DATE_NAME = /(_at|_time)$|^(timestamp|date$|datetime$|modified$)/i;
/** pandas writes a table's index to Parquet under such a name, and does not read it back as a column. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

/** Describes the columns of a group of files as Croissant fields, and lists those that it must leave out. */
export function croissantFields(
  files: FileGroup,
  columns: FieldType[],
): { fields: CroissantField[]; omitted: OmittedField[] } {
  const omitted: OmittedField[] = [];
  const fields = columns.flatMap((column): CroissantField[] => {
    const path = [column.name];
    // JSONPath can select only values, so it cannot select a record's key in a JSON object.
    if ((files[0].shape && column.name === KEY_FIELD) || PANDAS_INDEX.test(column.name)) return [];
    const reason = whyUnreadable(files, column);
    if (reason) {
      omitted.push({ path, reason });
      return [];
    }
    const leaves = leavesOf(column, [path], omitted).map(({ steps, type }) => ({
      path: steps.flat(),
      dataType: becomesDates(files[0], column.name) ? 'sc:Date' : dataTypeOf(type),
      isRepeated: isOnly(type, ['list']) || (steps.length > 1 && !isOnly(column, ['list'])),
      source: sourceOf(files, column, steps),
    }));
    if (!hasKind(column, 'object') || leaves.length === 0) return leaves;
    // mlcroissant runs only the JSONPaths of top-level fields, so the parent must have the one that its sub-fields use.
    const whole = sourceOf(files, column, [path]);
    const source = 'jsonPath' in whole.extract ? whole : undefined;
    return [{ path, isRepeated: isOnly(column, ['list']), source, subFields: leaves }];
  });
  return { fields, omitted };
}

/** Returns a key that two files share only if one list of fields can read them both. */
export function readingKey(file: DescribedFile): string {
  // mlcroissant reads one file at a time, and fails on a file that lacks a column, unless it is given whole records.
  const names = recordsJsonPath(file) ? [] : columnsOf([file]).map(({ name }) => name);
  const columns = names.map((name) => [name, becomesDates(file, name), isPartition(file, name)]);
  return JSON.stringify([mediaType(file), file.shape, columns]);
}

function whyUnreadable([{ shape }]: FileGroup, { name, isOptional }: FieldType): string | undefined {
  if (name === '' || name === '*') return 'no path can select a field of that name';
  return shape?.kind === 'columns' && isOptional ? 'it is shorter than the other columns' : undefined;
}

/** Lists the plain values inside a value. Those that mlcroissant cannot reach are added to `omitted` instead. */
function leavesOf(type: ValueType, steps: string[][], omitted: OmittedField[]): Leaf[] {
  if (!hasKind(type, 'object')) return [{ steps, type }];
  const omit = (reason: string): [] => {
    omitted.push({ path: steps.flat(), reason });
    return [];
  };
  if (type.item && isOnly(type, ['list']))
    return steps.length > 1
      ? omit('it is a list of objects inside another list')
      : leavesOf(type.item, [...steps, []], omitted);
  if (!isOnly(type, ['object'])) return omit('it mixes objects with other values');
  if (!type.fields) return omit("its objects' keys are data, and not a fixed set of names");
  if (type.fields.some(({ name }) => name === '*')) return omit('no path can select its field "*"');
  return type.fields.flatMap((field) =>
    leavesOf(field, [...steps.slice(0, -1), [...(steps.at(-1) ?? []), field.name]], omitted),
  );
}

function dataTypeOf(type: ValueType): string {
  if (type.item && isOnly(type, ['list'])) return dataTypeOf(type.item);
  if (isOnly(type, ['boolean'])) return 'sc:Boolean';
  if (isOnly(type, [...INTEGERS, 'hugeInteger'])) return 'sc:Integer';
  if (isOnly(type, NUMBERS)) return 'sc:Float';
  return isOnly(type, ['date', 'looseDate']) ? 'sc:Date' : 'sc:Text';
}

/** Says how to get a value. A reader applies each transform to every item of a list, if it has reached one. */
function sourceOf(files: FileGroup, column: FieldType, steps: string[][]): NonNullable<CroissantField['source']> {
  const [file] = files;
  const { name } = column;
  if (isPartition(file, name)) {
    const regex = `^(?:.*/)?${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}=([^/]*)/`;
    return { extract: { fileProperty: 'fullpath' }, transform: [{ regex }] };
  }
  const transforms = (paths: string[][]): object[] | undefined => {
    const used = paths.filter(({ length }) => length > 0);
    return used.length > 0 ? used.map((names) => ({ jsonPath: `$${jsonPathSteps(names)}` })) : undefined;
  };
  const records = recordsJsonPath(file);
  // A path to the column itself would skip the records that lack it, and the columns would no longer line up.
  if (records && mayBeMissing(column)) return { extract: { jsonPath: records }, transform: transforms(steps) };

  let extract: object = { column: name };
  if (records) extract = { jsonPath: records + jsonPathSteps([name]) };
  else if (file.shape?.kind === 'columns') extract = { jsonPath: `$${jsonPathSteps([name])}.*` };
  return { extract, transform: transforms(steps.map((names, index) => (index === 0 ? names.slice(1) : names))) };
}

function isPartition(file: DescribedFile, name: string): boolean {
  return formatOf(file) === 'Parquet' && partitionColumns(file).includes(name);
}

/** Whether mlcroissant gets dates for this column of this file. It then fails unless the field's type is a date. */
function becomesDates(file: DescribedFile, name: string): boolean {
  if (!isJsonLines(file) || !DATE_NAME.test(name)) return false;
  return Boolean(file.contents?.columns.some((column) => column.name === name && mayBeDates(column)));
}

function mayBeDates(type: ValueType): boolean {
  const isTimestamp = isOnly(type, [...NUMBERS, 'digits']) && !type.hasSmallNumber;
  return isTimestamp || (isOnly(type, ['date', 'looseDate', 'blank']) && !isOnly(type, ['blank']));
}
