import type { Root, TableCell } from 'mdast';
import { figureName, type Row } from '../../../dataset/records/figures.ts';
import { byNumberOrText } from '../../../dataset/text/order.ts';
import { lookUp } from '../../figures/lookup.ts';
import { cellText, type RowFigure, rowFinder, type TypedTable } from '../../render/typed-numbers/tables.ts';
import { canKeep, cellWriter, isCode, isPlain, literal } from './cell-text.ts';
import { type ColumnMatch, matchColumn } from './columns.ts';
import type { Page, Replacement } from './page.ts';

type AnyRow = Row<string | number>;

/** A `{{table}}` that takes the place of a typed table. */
export interface LiveTable extends Replacement {
  /** The paths, in each row, that the computed columns read. */
  reads: string[][];
  /** The headings of the columns that no figure gives. Their cells are kept as they were typed. */
  typedColumns: string[];
}

/** Words that introduce a table of only the largest rows. */
const LARGEST = /\b(top|largest|biggest|most (common|frequent))\b/i;

/**
 * Makes a `{{table}}` with the same headings as a typed table. Returns undefined unless each label names a row of the
 * figure, and the figure gives every cell of some column.
 */
export function liveTable(table: TypedTable, figure: RowFigure, { root, markdown }: Page): LiveTable | undefined {
  const rowOf = rowFinder(figure.rows);
  const rows = table.rows.flatMap(([label]) => rowOf(cellText(label)) ?? []);
  const lines = [...table.rows, table.rest ?? [], table.total ?? []];
  if (rows.length === 0 || new Set(rows).size < table.rows.length) return undefined;
  if (!table.isTopLevel || ![...table.headings, ...lines.flat()].every(canKeep)) return undefined;

  const matches = matchColumns(table, rows, figure.rows);
  const reads = matches.flatMap((match) => (match ? [match.path] : []));
  if (reads.length === 0) return undefined;
  const sort = sortOf(rows, figure.rows, reads);
  const isLargest =
    rows.length < figure.rows.length && (table.rest || LARGEST.test(markdown.slice(0, table.start).slice(-200)));
  // A table of a few chosen rows cannot be computed. One that has most of the rows is taken to be out of date.
  if (isLargest && (sort === undefined || sort === 'value')) return undefined;
  if (!isLargest && rows.length < figure.rows.length / 2) return undefined;

  const write = writers(root);
  const labels = [...rows.map(({ value }) => String(value)), cellText(table.rest?.[0]), cellText(table.total?.[0])];
  const cellsOf = (column: number): string =>
    write.cells(lines.flatMap((cells, line) => (cellText(cells[column]) ? [[labels[line] ?? '', cells[column]]] : [])));
  const columns = table.headings.map((heading, column) => {
    const match = matches[column];
    if (column === 0) return labelColumn(table, rows, write);
    return `(column ${write.label(heading)} ${match ? columnArguments(match) : cellsOf(column)})`;
  });
  const options = [
    sort ? `sort=${literal(sort)}` : [],
    isLargest ? `limit=${rows.length}` : [],
    table.rest ? `rest=${write.label(table.rest[0])}` : [],
    table.total ? `total=${write.label(table.total[0])}` : [],
  ].flat();
  const template = `{{table ${[figureName(figure.path), ...columns, options.join(' ')].filter(Boolean).join('\n  ')}}}`;
  const typedColumns = table.headings.filter((_, column) => column > 0 && !matches[column]).map(cellText);
  return { start: table.start, end: table.end, template, path: figure.path, reads, typedColumns };
}

/** Gives each column its figure. Where two columns are equal today, the second is not given the first one's. */
function matchColumns(table: TypedTable, rows: AnyRow[], allRows: AnyRow[]): (ColumnMatch | undefined)[] {
  const taken = new Set<string>();
  return table.headings.map((_, column) => {
    const cells = rows.map((row, line) => ({ row, text: cellText(table.rows[line]?.[column]) }));
    const keyOf = ({ path, as }: ColumnMatch): string => JSON.stringify([path, as === 'share']);
    const match = column === 0 ? undefined : matchColumn(cells, allRows).find((each) => !taken.has(keyOf(each)));
    if (match) taken.add(keyOf(match));
    return match;
  });
}

/** Finds the `sort=` that starts with the typed rows, in their order. "" is the figure's own order. */
function sortOf(rows: AnyRow[], allRows: AnyRow[], reads: string[][]): string | undefined {
  const others = allRows.filter((row) => !rows.includes(row));
  const isLargestFirst = (path: string[]): boolean => {
    const sizeOf = (row: AnyRow): number => Number(lookUp(row, path, true) ?? 0);
    const sizes = [...rows.map(sizeOf), others.reduce((most, row) => Math.max(most, sizeOf(row)), -Infinity)];
    return sizes.every((size, index) => index === 0 || size <= (sizes[index - 1] ?? 0));
  };
  if (rows.every((row, index) => row === allRows[index])) return '';
  const [path] = [['records'], ...reads].filter(isLargestFirst);
  if (path) return figureName(path);
  const byLabel = (a: AnyRow, b: AnyRow): number =>
    byNumberOrText(String(a.value).toLowerCase(), String(b.value).toLowerCase());
  return rows.toSorted(byLabel).every((row, index) => row === rows[index]) ? 'value' : undefined;
}

function columnArguments({ path, as, digits }: ColumnMatch): string {
  const isDefault = digits === undefined || digits === (as === 'compact' ? 1 : 0);
  return [literal(figureName(path)), as ? `as="${as}"` : [], isDefault ? [] : `digits=${digits}`].flat().join(' ');
}

/** The labels follow the rows. A label that was typed as a link, or spelt another way, keeps that form. */
function labelColumn(table: TypedTable, rows: AnyRow[], write: Writers): string {
  const labels = table.rows.map(([label]) => label);
  const isUsualForm = labels.every(isCode) ? isCode : isPlain;
  const unusual = rows.flatMap(({ value }, line): LabelledCell[] =>
    isUsualForm(labels[line]) && cellText(labels[line]) === String(value) ? [] : [[String(value), labels[line]]],
  );
  const parts = [unusual.length > 0 ? write.cells(unusual) : [], isUsualForm === isCode ? 'as="code"' : []].flat();
  return `(column ${[write.label(table.headings[0]), '"value"', ...parts].join(' ')})`;
}

type LabelledCell = [label: string, cell: TableCell | undefined];

interface Writers {
  label(cell: TableCell | undefined): string;
  cells(cells: LabelledCell[]): string;
}

function writers(root: Root): Writers {
  const markdownOf = cellWriter(root);
  return {
    label: (cell) => (isPlain(cell) ? literal(cellText(cell)) : `(markdown ${literal(markdownOf(cell))})`),
    cells: (cells) =>
      `(cells${cells.map(([label, cell]) => `\n    ${literal(label)} ${literal(markdownOf(cell))}`).join('')})`,
  };
}
