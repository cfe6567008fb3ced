import { toString as textOf } from 'mdast-util-to-string';
import type { Row, WindowRow } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { formatNumber } from '../../figures/format-numbers.ts';
import { type Rows, withDistinctRecords } from '../../figures/rows.ts';
import { rowTable } from '../../render/template/table/row-table.ts';
import { DIGITS, groups } from './digits.ts';
import { texNumber, texText } from './escape.ts';

/** A tabular cannot break across pages, so a list with more rows than a page holds shows only its first few. */
const ROWS_ON_A_PAGE = 50;
const ROWS_OF_A_LONG_LIST = 20;
const MAX_NESTED_COLUMNS = 30;
const MAX_CELL_LENGTH = 80;
/** The label of the last row, for the records that have no value of the role. */
const REST_LABELS = new Map([
  ...['byLicense', 'byLanguage', 'byGranularity', 'byProject'].map((name) => [name, 'Not stated'] as const),
  ...['byYear', 'windows'].map((name) => [name, 'Undated'] as const),
]);

/** Writes the rows of the figure `name` as a booktabs tabular. Returns undefined if no page could hold its columns. */
export function tabular(name: string, rows: Row[]): string | undefined {
  const shown = rows.length > ROWS_ON_A_PAGE ? rows.slice(0, ROWS_OF_A_LONG_LIST) : rows;
  if (countNestedColumns(shown) > MAX_NESTED_COLUMNS) return undefined;

  const rest = shown === rows ? REST_LABELS.get(name) : undefined;
  const tables = DIGITS.map((digits) => rowTable(shown, { title: heading(name), digits, rest }).table);
  const align = tables[0]?.align ?? [];
  const cell = (row: number, column: number): string => {
    const texts = tables.map(({ children }) => texCell(textOf(children[row]?.children[column])));
    return new Set(texts).size === 1 ? (texts[0] ?? '') : `\\DSdigits{${groups(texts)}}`;
  };
  const line = (row: number): string => `${align.map((_, column) => cell(row, column)).join(' & ')} \\\\`;
  const hidden = texNumber(formatNumber(rows.length - shown.length));
  return [
    `\\begin{tabular}{${align.map((side) => (side === 'right' ? 'r' : 'l')).join('')}}`,
    '\\toprule',
    line(0),
    '\\midrule',
    ...(tables[0]?.children ?? []).slice(1).map((_, index) => line(index + 1)),
    ...(shown === rows ? [] : [`\\multicolumn{${align.length}}{l}{\\emph{and ${hidden} more}} \\\\`]),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n  ');
}

/** Replaces each window's name with its years, as the datasheet words them. */
export function labelWindows(windows: Rows<WindowRow>): Row[] {
  const label = ({ value, from, to }: WindowRow): string => {
    if (value === 'older') return `Before ${Number(to) + 1}`;
    return value === 'thisYear' ? `In ${from}` : `In ${from} or later`;
  };
  const rows = windows.map((row) => ({ value: label(row), records: row.records, share: row.share }));
  return withDistinctRecords(rows, windows.distinctRecords);
}

/** Makes the first column's heading from a figure's name: `byTestKind` gives "Test kind". */
function heading(name: string): string {
  if (name === 'windows') return 'Dated';
  if (name === 'fields') return 'Field';
  const words = name.replace(/^by(?=[A-Z_])_?/, '').replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
  return words
    .replace(/ [A-Z](?=[a-z])/g, (start) => start.toLowerCase())
    .replace(/^./, (first) => first.toUpperCase());
}

function countNestedColumns(rows: Row[]): number {
  const columns = rows.flatMap((row) =>
    Object.entries(row).flatMap(([name, figure]) =>
      Array.isArray(figure) ? figure.filter(isFields).map(({ value }) => `${name} ${value}`) : [],
    ),
  );
  return new Set(columns).size;
}

function texCell(text: string): string {
  if (/^[-<>]?\d[\d,]*(\.\d+)?%?$/.test(text) && text.length <= MAX_CELL_LENGTH) return texNumber(text);
  const characters = [...text];
  return texText(characters.length > MAX_CELL_LENGTH ? `${characters.slice(0, MAX_CELL_LENGTH).join('')}…` : text);
}
