import type { PhrasingContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { figureName, type Row } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { LookupError } from '../../../figures/lookup.ts';
import { countsItems, sum } from '../../../figures/rows.ts';
import { plain, text } from '../../markdown/inline.ts';
import type { Column } from '../../markdown/table.ts';
import { type CellFormat, cellNumber, formatCell, NUMBER_FORMATS } from './formats.ts';
import { exactPath, statisticOf, valueAt } from './paths.ts';
import type { CombinedRows } from './row-groups.ts';
import { combined } from './totals.ts';

/** A heading, or the label of a total row or a rest row: plain text, or nodes. */
export type Label = string | PhrasingContent[];

/** A column that reads a path in each row. The path `value` gives the rows' labels. */
interface PathSpec {
  title: Label;
  path: string[];
  format?: CellFormat;
  digits?: number;
  /** For the path `value`: the maintainer's own texts for some of the labels. */
  labels?: Cells;
}

/** The maintainer's own texts, by row label. */
type Cells = Map<string, PhrasingContent[]>;

/** A column of the maintainer's own texts. */
interface CellsSpec {
  title: Label;
  cells: Cells;
}

export type ColumnSpec = PathSpec | CellsSpec;

/** A line of a table: one row, or a total or the rest. */
export type TableLine = { row: Row } | { label: Label; group: CombinedRows };

export function isLabelColumn(spec: ColumnSpec): boolean {
  return 'path' in spec && spec.path.length === 1 && spec.path[0] === 'value';
}

/** Makes a column for `lines`. `rows` has all the figure's rows, including those that `limit=` leaves out. */
export function makeColumn(spec: ColumnSpec, rows: Row[], lines: TableLine[], tableDigits?: number): Column<TableLine> {
  if ('cells' in spec) return cellsColumn(spec, rows);
  return isLabelColumn(spec) ? labelColumn(spec, rows) : valueColumn(spec, rows, lines, tableDigits);
}

function labelColumn({ title, format, digits, labels = new Map() }: PathSpec, rows: Row[]): Column<TableLine> {
  if (format === 'share') throw new LookupError('The labels have no sum. Leave out `as="share"`, or name a number.');
  const find = cellFinder(labels, rows);
  return {
    title,
    cell(line) {
      if ('row' in line) return find(String(line.row.value)) ?? formatCell(String(line.row.value), { format, digits });
      return typeof line.label === 'string' ? plain(line.label) : line.label;
    },
  };
}

/** Makes the function that finds a label's text. As in a path, letter case matters only where it tells two rows apart. */
function cellFinder(cells: Cells, rows: Row[]): (label: string) => PhrasingContent[] | undefined {
  const labels = new Set(rows.map(({ value }) => String(value)));
  const unmatched = [...cells].filter(([label]) => !labels.has(label));
  const byLowerCase = new Map(unmatched.map(([label, nodes]) => [label.toLowerCase(), nodes]));
  return (label) => cells.get(label) ?? byLowerCase.get(label.toLowerCase());
}

function cellsColumn({ title, cells }: CellsSpec, rows: Row[]): Column<TableLine> {
  const find = cellFinder(cells, rows);
  return {
    title,
    cell(line) {
      if ('row' in line) return find(String(line.row.value)) ?? [text('—')];
      return find(typeof line.label === 'string' ? line.label : textOf(line.label)) ?? [];
    },
  };
}

function valueColumn(spec: PathSpec, rows: Row[], lines: TableLine[], tableDigits?: number): Column<TableLine> {
  const path = pathToValue(spec, rows);
  const statistic = statisticOf(rows, path);
  const format = spec.format ?? (['share', 'itemShare'].includes(path.at(-1) ?? '') ? 'percent' : undefined);
  const name = `\`${figureName(path)}\``;
  if (format === 'share' && statistic !== 'sum' && statistic !== 'other')
    throw new LookupError(`${name} cannot be summed, so \`as="share"\` would mean nothing. Name a total or a count.`);
  if (format === 'percent' && statistic === 'sum' && ['records', 'items'].includes(path.at(-1) ?? ''))
    throw new LookupError(
      `${name} is a count, not a fraction. For its part of the column's sum, write \`as="share"\`.`,
    );

  const ofRow = (row: Row): unknown => {
    const value = valueAt(row, path);
    if (value !== undefined) return value;
    return statistic === 'sum' || statistic === 'share' ? 0 : null;
  };
  const ofLine = (line: TableLine): unknown =>
    'row' in line ? ofRow(line.row) : combined(line.group, path, statistic);
  const shareOf = format === 'share' ? shareOfSum(rows.map(ofRow)) : undefined;
  const read = (line: TableLine): unknown => {
    if (!shareOf) return ofLine(line);
    return 'row' in line || line.group[path.at(-1) === 'records' ? 'hasExactRecords' : 'isExact']
      ? shareOf(ofLine(line))
      : undefined;
  };
  const values = new Map(lines.map((line) => [line, read(line)]));
  const hasNumberFormat = NUMBER_FORMATS.some((each) => each === spec.format);
  return {
    title: spec.title,
    isNumber: hasNumberFormat || [...values.values()].some((value) => typeof value === 'number'),
    cell: (line) => formatCell(values.get(line), { format, digits: spec.digits, tableDigits }),
  };
}

/** Completes a path that stops at a group of figures: a `stats` means its total, and a count its size or share. */
function pathToValue({ path: given, format }: PathSpec, rows: Row[]): string[] {
  const path = exactPath(rows, given);
  const group = rows.map((row) => valueAt(row, path)).find(isFields);
  if (group === undefined) return path;
  if (!('records' in group)) return [...path, 'total'];
  const [count, share] = countsItems(group) ? ['items', 'itemShare'] : ['records', 'share'];
  return [...path, format === 'percent' ? share : count];
}

/** Makes the function that divides a value by the sum of `values`. A sum of zero gives no shares. */
function shareOfSum(values: unknown[]): (value: unknown) => number | null | undefined {
  const isMissing = (value: unknown): boolean => value === null || (Array.isArray(value) && value.length === 0);
  const whole = sum(values.filter((value) => !isMissing(value)).map(cellNumber));
  return (value) => {
    if (value === undefined) return undefined;
    return isMissing(value) || whole === 0 ? null : cellNumber(value) / whole;
  };
}
