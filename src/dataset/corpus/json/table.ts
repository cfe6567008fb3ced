import { type Fields, isFields, KEY_FIELD, type Value } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';
import { counted, quoted } from '../../text/phrases.ts';
import type { Piece } from '../piece.ts';
import type { JsonDocument } from './document.ts';
import { lineFinder, type Member, membersAt } from './members.ts';
import type { SplitTable } from './table-detect.ts';

interface Row {
  label?: string;
  cells: [column: string, value: Value][];
  /** The offset in the file of the row's first cell. */
  start: number;
}

/** Reads the records of `{"column": {"row": value}}`, which pandas writes by default, or of `{"column": [value]}`. */
export function columnRecords(document: JsonDocument): Piece[] {
  const { bytes, object, start, position } = document;
  const rows = new Map<string | number, Row>();
  const columns = membersAt(bytes, start, position);
  requireDistinct(document, keysOf(columns), start);
  let length: number | undefined;
  for (const { key: column = '', valueStart } of columns) {
    const values = object[column];
    if (typeof values !== 'object' || values === null)
      throw badInput(document, valueStart, `${quoted(column)} is one value, not a column. Correct \`jsonRecords\`.`);
    const cells = membersAt(bytes, valueStart, position);
    length ??= cells.length;
    if (isFields(values)) requireDistinct(document, keysOf(cells), valueStart);
    const isList = Array.isArray(values);
    const isFirstList = Array.isArray(object[columns[0]?.key ?? '']);
    if (isList !== isFirstList || (isList && cells.length !== length)) {
      const message = `${quoted(column)} does not have the rows of the first column. Give it the same.`;
      throw badInput(document, valueStart, message);
    }
    for (const [index, { key: label, start: cellStart }] of cells.entries()) {
      const row = rows.get(label ?? index) ?? { label, cells: [], start: cellStart };
      rows.set(label ?? index, row);
      row.cells.push([column, (isFields(values) ? values[label ?? ''] : values[index]) ?? null]);
    }
  }
  return asPieces(document, [...rows.values()]);
}

/** Reads the records of `{"columns": […], "index": […], "data": [[…]]}`, which pandas writes for `orient="split"`. */
export function splitRecords(document: JsonDocument, { columns, index, data }: SplitTable): Piece[] {
  const { bytes, start, position } = document;
  const names = columns.map(String);
  requireDistinct(document, names, start);
  const members = membersAt(bytes, start, position);
  requireDistinct(document, keysOf(members), start);
  const stored = membersAt(bytes, members.find(({ key }) => key === 'data')?.valueStart ?? start, position);
  const rows = stored.map(({ start: rowStart }, row): Row => {
    const cells = data[row] ?? [];
    if (cells.length !== names.length) {
      const sizes = `${counted(cells.length, 'value')} for ${counted(names.length, 'column')}`;
      throw badInput(document, rowStart, `Row ${row + 1} has ${sizes}. Give it one for each.`);
    }
    const label = Array.isArray(index) ? index[row]?.toString() : undefined;
    return { label, start: rowStart, cells: names.map((name, column) => [name, cells[column] ?? null]) };
  });
  return asPieces(document, rows);
}

function asPieces({ bytes }: JsonDocument, rows: Row[]): Piece[] {
  const lineOf = lineFinder(bytes);
  // pandas renumbers its rows after one is dropped, which must not look like a change to the other records. So numeric
  // labels are not enumerable, which hides them from the field table and the digests. A role can still read them.
  const enumerable = !rows.every(({ label = '' }) => /^\d+$/.test(label));
  return rows.map(({ label, cells, start }, index) => {
    const fields: Fields = Object.fromEntries(cells);
    if (label !== undefined && !Object.hasOwn(fields, KEY_FIELD))
      Object.defineProperty(fields, KEY_FIELD, { value: label, enumerable });
    return { line: lineOf(start), item: index + 1, bytes: new Uint8Array(), fields };
  });
}

function keysOf(members: Member[]): string[] {
  return members.map(({ key = '' }) => key);
}

/** Throws if a key is repeated. Parsing keeps only the last of two equal keys, which would lose a row or a column. */
function requireDistinct(document: JsonDocument, keys: string[], offset: number): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw badInput(document, offset, `Two rows or columns are named ${quoted(key)}. Rename one.`);
    seen.add(key);
  }
}

function badInput({ bytes, position: { file } }: JsonDocument, offset: number, message: string): DatasheetError {
  return new DatasheetError('bad-input', message, { file, line: lineFinder(bytes)(offset) });
}
