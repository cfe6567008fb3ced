import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { USUAL_NAMES } from '../config/usual-names.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy } from '../model/order.ts';
import { plainName } from '../model/record.ts';
import { decodeLeniently } from '../model/text.ts';

/** How a file's rows are divided, and which of them names the columns. */
export interface Dialect {
  delimiter: string;
  /** False for a TSV file in which a quote is just a character. */
  hasQuotes: boolean;
  /** How many rows, blank ones included, stand above the header. */
  rowsAbove: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 60;
const KNOWN_NAMES = new Set(Object.values(USUAL_NAMES).flat().map(plainName));

export function parserOptions({ delimiter, hasQuotes }: Omit<Dialect, 'rowsAbove'>): Options {
  return {
    delimiter,
    quote: hasQuotes && '"',
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
  };
}

export const filledCells = (row: string[]): number => row.filter((cell) => cell.trim() !== '').length;

/** Works out the dialect from a file's start. `usual` is the delimiter that its name implies. */
export function findDialect(start: Uint8Array, isAll: boolean, usual: string, file: string): Dialect {
  const text = decodeLeniently(start);
  const signs = (delimiter: string): Omit<Dialect, 'rowsAbove'> => ({
    delimiter,
    hasQuotes: delimiter !== '\t' || !isUnquoted(text),
  });
  const sample = (delimiter: string): string[][] => {
    const rows: string[][] = parse(text, {
      ...parserOptions(signs(delimiter)),
      skip_records_with_error: true,
      to: SAMPLE_ROWS,
    });
    return isAll || rows.length < 3 ? rows : rows.slice(0, -1);
  };
  const declared = /^"?sep=(.)"?[,;\t]*\n/i.exec(text)?.[1];
  if (declared) return { ...signs(declared), rowsAbove: 1 + headerIndex(sample(declared).slice(1), file) };

  const scored = DELIMITERS.map((delimiter) => ({ delimiter, rows: sample(delimiter) })).map((each) => ({
    ...each,
    score: agreement(each.rows),
  }));
  const best = scored.filter(({ score }) => score === Math.max(...scored.map((each) => each.score)));
  const chosen = best.find(({ delimiter }) => delimiter === usual) ?? (best.length === 1 ? best[0] : undefined);
  if (!chosen) {
    throw new DatasheetError(
      'bad-input',
      'More than one sign could be what divides the columns. Add a first line that says which, such as `sep=;`.',
      { file, line: 1 },
    );
  }
  return { ...signs(chosen.delimiter), rowsAbove: headerIndex(chosen.rows, file) };
}

/** Every line has as many tabs, and some cell opens a quote that it does not close. */
function isUnquoted(text: string): boolean {
  const rows = text
    .split('\n')
    .slice(0, -1)
    .filter(Boolean)
    .map((line) => line.split('\t'));
  const isStray = (cell: string): boolean =>
    cell.startsWith('"') && !/^"[^"]*"$/.test(cell.replace(/(?<!^)""(?!$)/g, ''));
  return rows.every((row) => row.length === rows[0]?.length && row.length > 1) && rows.some((row) => row.some(isStray));
}

/** The rows that have the commonest number of cells. Between equally common numbers, the larger. */
function typicalRows(rows: string[][]): string[][] {
  const groups = [...groupBy(rows.filter(filledCells), (row) => String(row.length)).values()];
  return groups.sort((a, b) => b.length - a.length || b[0].length - a[0].length)[0] ?? [];
}

/** A delimiter is right if it gives many rows the same several cells, and more so if it frees a known name. */
function agreement(rows: string[][]): number {
  const typical = typicalRows(rows);
  const hasHeader = rows.some((row) => row.length > 1 && hasKnownName(row));
  return ((typical[0]?.length ?? 0) > 1 ? typical.length : 0) + (hasHeader ? SAMPLE_ROWS : 0);
}

function hasKnownName(row: string[], least = 1): boolean {
  return row.filter((cell) => KNOWN_NAMES.has(plainName(cell))).length >= least;
}

/** A title or a note above the header fills far fewer cells than the table's rows do. */
function headerIndex(rows: string[][], file: string): number {
  const most = Math.max(0, ...typicalRows(rows).map(filledCells));
  const first = Math.max(0, rows.findIndex(filledCells));
  // pandas leaves the first column, its index, without a name.
  const isAfterIndex = (row: string[]): boolean =>
    row[0] === '' && row.length > 1 && filledCells(row) === row.length - 1 && row.length >= most;
  const isWideEnough = (row: string[]): boolean =>
    2 * filledCells(row) > most ||
    isAfterIndex(row) ||
    (filledCells(row) > 1 && row.every(isName) && hasKnownName(row));
  const wide = Math.max(first, rows.findIndex(isWideEnough));
  // In a narrow table a title can be as wide as the header. Then the usual names tell them apart.
  const afterBlank = rows
    .slice(0, 10)
    .findIndex(
      (row, index) =>
        index > wide &&
        hasKnownName(row, filledCells(rows[index - 1] ?? []) > 0 ? Math.min(2, row.length) : 1) &&
        row.every(isName),
    );
  const index = afterBlank !== -1 && !hasKnownName(rows[wide] ?? []) ? afterBlank : wide;
  // A year or a count may name a column, but a path or a date does not, and no row above a header is so wide.
  const isRecord = (cell: string): boolean => !isName(cell) && (index > first || !/^\s*[\d.]+\s*$/.test(cell));
  if (hasKnownName(rows[index] ?? []) || !rows[index]?.some(isRecord)) return index;
  const message =
    'There is no header, or it has fewer cells than the rows. Start the file with a name for each column.';
  throw new DatasheetError('bad-input', message, { file, line: first + 1 });
}

/** Not a number, a date, a path or a URL. */
function isName(cell: string): boolean {
  return !/^[\d\s.,:+TZ-]*\d[\d\s.,:+TZ-]*$|:\/\/|^[\w.-]+\/[\w./-]+$/.test(cell);
}
