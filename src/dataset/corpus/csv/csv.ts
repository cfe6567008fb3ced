import { finished } from 'node:stream/promises';
import { Parser } from 'csv-parse';
import type { Fields } from '../../records/record.ts';
import { decode, NOT_UTF8 } from '../../text/decode.ts';
import { DatasheetError } from '../../text/failure.ts';
import { counted, quoted } from '../../text/phrases.ts';
import type { Position } from '../../text/position.ts';
import { betweenLines } from '../lines.ts';
import { type FileContents, MAX_RECORD_BYTES, MERGE_CONFLICT_MESSAGE, type Piece, tooLarge } from '../piece.ts';
import { PendingBytes, peek } from '../read-ahead.ts';
import { type Dialect, filledCells, findDialect, parserOptions } from './header.ts';

const SAMPLE_BYTES = 1 << 18;
const BOM = Buffer.from('\uFEFF');

/** Reads CSV or TSV as a spreadsheet saves it. Every cell is read as a string. */
export async function readCsv(
  stream: AsyncIterable<Uint8Array>,
  file: string,
  defaultDelimiter: string,
): Promise<FileContents> {
  const { start, isWholeFile, chunks } = await peek(stream, (bytes) => bytes.length >= SAMPLE_BYTES);
  const sample = start.subarray(0, SAMPLE_BYTES);
  if (sample.subarray(0, 8).includes(0)) throw new DatasheetError('bad-input', NOT_UTF8, { file, line: 1 });
  const dialect = findDialect(sample, isWholeFile && sample.length === start.length, defaultDelimiter, file);
  const rows = readRows(chunks, file, dialect, BOM.equals(start.subarray(0, 3)) ? 3 : 0);
  return {
    format: { between: betweenLines, isJson: false },
    pieces: asRecords(rows, new RowReader(file, dialect)),
    unparsed: { kind: 'csv', chunks, dialect },
  };
}

type Row = Piece & { cells: string[] };

/** Yields the rows in batches. Line numbers are counted here, since csv-parse counts a quoted CRLF as two lines. */
async function* readRows(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  dialect: Dialect,
  bomLength: number,
): AsyncIterable<Row[]> {
  const pending = new PendingBytes();
  let rows: Row[] = [];
  const parser = new Parser({
    ...parserOptions(dialect),
    on_record(cells: string[], { bytes }) {
      rows.push({ ...pending.take(bomLength + bytes), cells });
      return null;
    },
  });
  const outcome = finished(parser.resume()).then(
    () => undefined,
    (error: Error) => error,
  );
  const takeBatch = (): Row[] => {
    const taken = rows;
    rows = [];
    return taken;
  };

  for await (const chunk of chunks) {
    const isFirst = pending.end === 0;
    pending.push(chunk, { file, line: pending.line });
    if (await new Promise((resolve) => parser.write(chunk.subarray(isFirst ? bomLength : 0), resolve))) break;
    yield takeBatch();
  }
  parser.end();
  const error = await outcome;
  yield takeBatch();
  if (error) {
    const message =
      'A quote that opens in this row is never closed, or the file is cut short. Close it, and write a quote inside a cell as "".';
    throw new DatasheetError('bad-input', message, { file, line: pending.line });
  }
  if (pending.end > pending.start) yield [{ ...pending.take(pending.end), cells: [] }];
}

async function* asRecords(batches: AsyncIterable<Row[]>, reader: RowReader): AsyncIterable<Piece[]> {
  for await (const rows of batches) yield rows.map((row) => reader.read(row));
}

/** Turns the rows of one file, in order, into its header and its records. */
export class RowReader {
  /** The columns' names. Undefined until the header has been read. */
  names?: string[];
  readonly #file: string;
  readonly #dialect: Dialect;
  #rowsRead = 0;

  constructor(file: string, dialect: Dialect) {
    this.#file = file;
    this.#dialect = dialect;
  }

  read({ cells, ...piece }: Row): Piece {
    const { names } = this;
    const position = { file: this.#file, line: piece.line };
    if (piece.bytes.length > MAX_RECORD_BYTES) throw tooLarge(position);
    const text = decode(piece.bytes, position);
    if (names && names.length > 1 && swallowsRows(text, this.#dialect.delimiter, names.length)) {
      throw new DatasheetError(
        'bad-input',
        'A quote in this row seems to swallow the rows after it. Put quotes round that cell, and write the quote inside it as "".',
        position,
      );
    }
    if (/^(<{7} |={7}\s*$|>{7} )/.test(text)) throw new DatasheetError('bad-input', MERGE_CONFLICT_MESSAGE, position);
    if (!names) {
      if (this.#rowsRead++ === this.#dialect.rowsAbove) this.names = columnNames(cells, position);
      return { ...piece, frame: 'head' };
    }
    // Files that were joined end to end repeat their header.
    const isRecord =
      filledCells(cells) > 0 && (names.length < 2 || names.some((name, column) => name !== cells[column]?.trim()));
    return isRecord ? { ...piece, fields: toFields(cells, names, position) } : piece;
  }
}

export function fieldName(names: string[], column: number): string {
  return names[column] || `column ${column + 1}`;
}

/**
 * Whether a stray quote has merged several TSV rows: each line of this row would be a whole row by itself. Other
 * delimiters are not checked, since prose with commas can look like that by chance.
 */
function swallowsRows(text: string, delimiter: string, width: number): boolean {
  const lines = delimiter === '\t' ? text.replace(/[\r\n]+$/, '').split(/\r\n?|\n/) : [];
  return lines.length > 1 && lines.every((line) => line.split(delimiter).length === width);
}

function columnNames(cells: string[], position: Position): string[] {
  const names = cells.map((cell) => cell.trim().normalize());
  while (names.at(-1) === '') names.pop();
  const repeated = names.find((name, column) => name !== '' && names.indexOf(name) !== column);
  if (repeated === undefined) return names;
  throw new DatasheetError('bad-input', `Two columns are named ${quoted(repeated)}. Rename one.`, position);
}

function toFields(cells: string[], names: string[], position: Position): Fields {
  if (cells.length < names.length || filledCells(cells.slice(names.length)) > 0) {
    const remedy =
      cells.length < names.length
        ? 'Fill it out, or delete it if it is no record.'
        : 'Put quotes round a cell that holds the separator, or name each column.';
    throw new DatasheetError(
      'bad-input',
      `This row has ${counted(cells.length, 'cell')}, and the header has ${names.length}. ${remedy}`,
      position,
    );
  }
  if (
    /^(grand |sub)?totals?:?$/i.test(cells.find((cell) => cell.trim())?.trim() ?? '') &&
    filledCells(cells) < names.length
  ) {
    throw new DatasheetError('bad-input', 'This row looks like a total, not a record. Delete it.', position);
  }
  // A column without a name, such as the index that pandas writes, becomes a field only where its cell is filled.
  return Object.fromEntries(
    names.flatMap((name, column) => (name || cells[column] ? [[fieldName(names, column), cells[column] ?? '']] : [])),
  );
}
