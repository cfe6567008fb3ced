import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { USUAL_NAMES } from '../../config/usual-names.ts';
import { normalizedName } from '../../records/record.ts';
import { decodeLeniently } from '../../text/decode.ts';
import { DatasheetError } from '../../text/failure.ts';
import { groupBy } from '../../text/order.ts';

/** How a CSV file's cells are separated and quoted, and which row is its header. */
export interface Dialect {
  delimiter: string;
  /** False for a TSV file in which a quote is just a character. */
  hasQuotes: boolean;
  /** True for a file typed with a space after each separator. In any other, spaces are part of the cell. */
  isPadded: boolean;
  /** How many rows, blank ones included, stand above the header. */
  rowsAbove: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 60;
const KNOWN_NAMES = new Set(Object.values(USUAL_NAMES).flat().map(normalizedName));

export function parserOptions({ delimiter, hasQuotes, isPadded }: Omit<Dialect, 'rowsAbove'>): Options {
  return {
    delimiter,
    quote: hasQuotes && '"',
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: isPadded,
  };
}

export const filledCells = (row: string[]): number => row.filter((cell) => cell.trim() !== '').length;

/**
 * Detects the dialect from a file's first bytes. `defaultDelimiter`, which the file's extension implies, wins a tie.
 */
export function findDialect(start: Uint8Array, isWholeFile: boolean, defaultDelimiter: string, file: string): Dialect {
  const text = decodeLeniently(start);
  const hasQuotes = (delimiter: string): boolean => delimiter !== '\t' || !isUnquoted(text);
  const sample = (delimiter: string, isPadded = delimiter !== '\t'): string[][] => {
    const rows: string[][] = parse(text, {
      ...parserOptions({ delimiter, hasQuotes: hasQuotes(delimiter), isPadded }),
      skip_records_with_error: true,
      to: SAMPLE_ROWS,
    });
    // The sample's last row may have been cut short.
    return isWholeFile || rows.length < 3 ? rows : rows.slice(0, -1);
  };
  const dialect = (delimiter: string, rowsAbove: number): Dialect => ({
    delimiter,
    hasQuotes: hasQuotes(delimiter),
    isPadded: delimiter !== '\t' && isPaddedTable(sample(delimiter, false).slice(rowsAbove)),
    rowsAbove,
  });
  const declared = /^"?sep=(.)"?[,;\t]*\n/i.exec(text)?.[1];
  if (declared) return dialect(declared, 1 + headerIndex(sample(declared).slice(1), file));

  const scored = DELIMITERS.map((delimiter) => {
    const rows = sample(delimiter);
    return { delimiter, rows, score: delimiterScore(rows) };
  });
  const best = scored.filter(({ score }) => score === Math.max(...scored.map((each) => each.score)));
  const chosen =
    best.find(({ delimiter }) => delimiter === defaultDelimiter) ?? (best.length === 1 ? best[0] : undefined);
  if (!chosen) {
    throw new DatasheetError(
      'bad-input',
      'More than one sign could be what divides the columns. Add a first line that says which, such as `sep=;`.',
      { file, line: 1 },
    );
  }
  return dialect(chosen.delimiter, headerIndex(chosen.rows, file));
}

/** Whether the header, and at least half of the rows below it, have a space after every separator. */
function isPaddedTable([header = [], ...below]: string[][]): boolean {
  const isPadded = (row: string[]): boolean =>
    filledCells(row.slice(1)) > 0 && row.slice(1).every((cell) => cell === '' || cell.startsWith(' '));
  const rows = below.filter((row) => filledCells(row.slice(1)) > 0);
  return isPadded(header) && 2 * rows.filter(isPadded).length >= rows.length;
}

/**
 * Whether quotes in a TSV file are ordinary characters: all lines have the same number of tabs, and some cell opens a
 * quote that it does not close.
 */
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

/** Returns the rows that have the most common number of cells. A tie goes to the wider rows. */
function typicalRows(rows: string[][]): string[][] {
  const groups = [...groupBy(rows.filter(filledCells), (row) => String(row.length)).values()];
  return groups.sort((a, b) => b.length - a.length || b[0].length - a[0].length)[0] ?? [];
}

/**
 * Scores the rows that a delimiter produced. Each row of the typical width scores a point, if that width is over one
 * cell. A cell that is a usual column name, such as `repo`, adds a large bonus.
 */
function delimiterScore(rows: string[][]): number {
  const typical = typicalRows(rows);
  const hasHeader = rows.some((row) => row.length > 1 && hasKnownName(row));
  return ((typical[0]?.length ?? 0) > 1 ? typical.length : 0) + (hasHeader ? SAMPLE_ROWS : 0);
}

function hasKnownName(row: string[], minCount = 1): boolean {
  return row.filter((cell) => KNOWN_NAMES.has(normalizedName(cell))).length >= minCount;
}

/** Finds the header row. It skips any title or note above, which fills far fewer cells than the table's rows do. */
function headerIndex(rows: string[][], file: string): number {
  const tableWidth = Math.max(0, ...typicalRows(rows).map(filledCells));
  const first = Math.max(0, rows.findIndex(filledCells));
  // pandas leaves the first column, its index, without a name.
  const isAfterIndex = (row: string[]): boolean =>
    row[0] === '' && row.length > 1 && filledCells(row) === row.length - 1 && row.length >= tableWidth;
  const isWideEnough = (row: string[]): boolean =>
    2 * filledCells(row) > tableWidth ||
    isAfterIndex(row) ||
    (filledCells(row) > 1 && row.every(isName) && hasKnownName(row));
  const wide = Math.max(first, rows.findIndex(isWideEnough));
  // In a narrow table a title can be as wide as the header, so look below it for a row with usual column names.
  const named = rows.slice(0, 10).findIndex((row, index) => {
    const followsBlankRow = filledCells(rows[index - 1] ?? []) === 0;
    const minKnownNames = followsBlankRow ? 1 : Math.min(2, row.length);
    return index > wide && hasKnownName(row, minKnownNames) && row.every(isName);
  });
  const index = named !== -1 && !hasKnownName(rows[wide] ?? []) ? named : wide;
  // A path or a date in the chosen row shows that it is a record, not a header. A plain number, such as a year, may
  // name a column, but only in the file's first filled row.
  const isData = (cell: string): boolean => !isName(cell) && (index > first || !/^\s*[\d.]+\s*$/.test(cell));
  if (hasKnownName(rows[index] ?? []) || !rows[index]?.some(isData)) return index;
  const message =
    'There is no header, or it has fewer cells than the rows. Start the file with a name for each column.';
  throw new DatasheetError('bad-input', message, { file, line: first + 1 });
}

/** Whether a cell could be a column's name: it is not a number, a date, a path or a URL. */
function isName(cell: string): boolean {
  return !/^[\d\s.,:+TZ-]*\d[\d\s.,:+TZ-]*$|:\/\/|^[\w.-]+\/[\w./-]+$/.test(cell);
}
