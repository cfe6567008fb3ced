import { CsvError, parse } from 'csv-parse/sync';
import { fieldName, RowReader } from '../../../corpus/csv/csv.ts';
import { type Dialect, parserOptions } from '../../../corpus/csv/header.ts';
import { countLines } from '../../../corpus/lines.ts';
import { type Lines, NotConvertible } from '../block.ts';
import { Converter } from './converter.ts';
import { COLUMNS, COLUMNS_BYTES, IS_UNUSUAL } from './protocol.ts';

const BOM = Buffer.from('\uFEFF');
/** The size of `Column` in `wasm/convert/csv.ts`. */
const COLUMN_BYTES = 12;

/** Rewrites a CSV file as lines. WebAssembly takes the ordinary rows, and the plain reader the header and the rest. */
export function csvLines(chunks: AsyncIterable<Uint8Array>, file: string, dialect: Dialect): AsyncIterable<Lines> {
  if (!',;\t|'.includes(dialect.delimiter)) throw new NotConvertible();
  const converter = new Converter();
  const reader = new RowReader(file, dialect);
  let columns: Buffer | undefined;

  /** Reads one row with the plain reader. Returns false if the input may not have all of it yet. */
  function readRow(isLast: boolean): boolean {
    const { input, line } = converter;
    const row = firstRow(input, dialect, line === 1 && BOM.equals(input.subarray(0, 3)) ? 3 : 0);
    if (!row || (row.size === input.length && !isLast)) return false;
    const bytes = input.subarray(0, row.size);
    const { fields } = reader.read({ line, bytes, cells: row.cells });
    converter.skip(row.size, countLines([bytes]), fields && JSON.stringify(fields));
    return true;
  }

  return converter.lines(chunks, (isLast) => {
    while (!reader.names) if (!readRow(isLast)) return;
    const { length } = reader.names;
    columns ??= describeColumns(reader.names);
    converter.memory.set(columns, COLUMNS);
    const { delimiter, hasQuotes, isPadded } = dialect;
    const convert = (): number => converter.wasm.convertCsv(length, delimiter.charCodeAt(0), hasQuotes, isPadded);
    while (converter.run(convert) === IS_UNUSUAL) if (!readRow(isLast)) return;
  });
}

/** Parses the first row after `start`. Returns undefined if there is none, or a quote in it is still open. */
function firstRow(input: Buffer, dialect: Dialect, start: number): { cells: string[]; size: number } | undefined {
  let size = start;
  const noteSize = (cells: string[], { bytes }: { bytes: number }): string[] => {
    size += bytes;
    return cells;
  };
  try {
    const [cells] = parse(input.subarray(start), { ...parserOptions(dialect), to: 1, on_record: noteSize });
    return cells && { cells, size };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return undefined;
  }
}

/** Lays out each column's description as the converter reads it, and then the JSON that goes before each cell. */
function describeColumns(names: string[]): Buffer {
  const prefixes = names.map((_, index) =>
    Buffer.from(`${index === 0 ? '{' : '",'}${JSON.stringify(fieldName(names, index))}:"`),
  );
  const table = Buffer.concat([Buffer.alloc(names.length * COLUMN_BYTES), ...prefixes]);
  if (names.length === 0 || table.length > COLUMNS_BYTES) throw new NotConvertible();
  let address = COLUMNS + names.length * COLUMN_BYTES;
  for (const [index, { length }] of prefixes.entries()) {
    const words = [address, address + length, Buffer.from(names[index] ?? '')[0] ?? 0];
    for (const [place, word] of words.entries()) table.writeInt32LE(word, index * COLUMN_BYTES + 4 * place);
    address += length;
  }
  return table;
}
