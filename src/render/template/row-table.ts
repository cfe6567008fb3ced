import type { Table } from 'mdast';
import type { Row } from '../../model/figures.ts';
import { formatNumber, formatPercent } from '../../model/format-numbers.ts';
import { LookupError, lookUp } from '../../model/lookup.ts';
import { byNumberOrText, distinct } from '../../model/order.ts';
import { ranges } from '../../model/phrases.ts';
import { asNumber, isFields } from '../../model/record.ts';
import { plain } from '../markdown/inline.ts';
import { table } from '../markdown/table.ts';

export interface TableOptions {
  title: string;
  digits: number;
  /** A column to sort by: `value` ascending, any other largest first. */
  sort?: string;
  /** If set, adds a last row of totals with this label. */
  total?: string;
  /** If set, adds a row with this label for the records that are in no other row. */
  rest?: string;
}

interface ValueColumn {
  title: string;
  /** The path from a row to this column's value. */
  path: string[];
  /** Whether the column's values can be summed for the total row. */
  isSummable: boolean;
}

/**
 * A record can count in several rows of some figures, such as `byLanguage`. This maps each such row to the number of
 * distinct records in all the figure's rows, or to null if that is unknown.
 */
export const recordsInRows = new WeakMap<Row, number | null>();

/**
 * Builds the table for `{{table}}`. The columns are records and share, then one for each nested figure, or one for each
 * row of a nested `by`.
 */
export function rowTable(rows: Row[], { title, digits, sort, total, rest }: TableOptions): Table {
  const columns = [
    { title: 'Records', path: ['records'], isSummable: true },
    { title: 'Share', path: ['share'], isSummable: true },
    ...nestedColumns(rows),
  ];
  const read = (row: Row, { path, isSummable }: ValueColumn): unknown =>
    lookUp(row, path, true) ?? (isSummable ? 0 : null);
  const lines = sorted(rows, sort).map((row) => ({
    label: String(row.value),
    cells: columns.map((valueColumn) => read(row, valueColumn)),
  }));
  const sum = (column: number): number => lines.reduce((all, { cells }) => all + Number(cells[column] ?? 0), 0);

  const allRecords = Math.round(sum(0) / sum(1)) || 0;
  const distinctRecords = rows[0] && recordsInRows.get(rows[0]);
  if (distinctRecords === null && (rest || total))
    throw new LookupError(
      'A record may be in several of these rows, so `rest=` and `total=` would be wrong. Leave them out.',
    );
  const inRows = distinctRecords ?? sum(0);
  const inTable = rest ? Math.max(allRecords, inRows) : inRows;
  if (rest && allRecords > inRows)
    lines.push({ label: rest, cells: [allRecords - inRows, (allRecords - inRows) / allRecords] });
  const totalOf = ({ isSummable }: ValueColumn, column: number): number | undefined => {
    if (column === 0) return inTable;
    if (column === 1) return allRecords && inTable / allRecords;
    return isSummable ? sum(column) : undefined;
  };
  if (total) lines.push({ label: total, cells: columns.map(totalOf) });

  return table(lines, [
    { title, cell: ({ label }) => plain(label) },
    ...columns.map((valueColumn, column) => ({
      title: valueColumn.title,
      isNumber: lines.some(({ cells }) => typeof cells[column] === 'number'),
      cell: ({ cells }: (typeof lines)[number]) =>
        plain(column === 1 ? formatPercent(Number(cells[1]), digits) : formatCell(cells[column], digits)),
    })),
  ]);
}

function nestedColumns(rows: Row[]): ValueColumn[] {
  const names = Object.keys(rows[0] ?? {}).filter(
    (name) => !['value', 'records', 'share', 'from', 'to'].includes(name),
  );
  return names.flatMap((name): ValueColumn[] => {
    const figures = rows.map((row) => lookUp(row, [name], true));
    const inner = figures.flatMap((figure) => (Array.isArray(figure) ? figure.filter(isFields) : []));
    if (inner.length > 0) {
      const values = distinct(inner.map(({ value }) => String(value))).sort(byNumberOrText);
      return values.map((value) => ({ title: value, path: [name, value, 'records'], isSummable: true }));
    }
    const group = figures.find(isFields);
    return [
      {
        title: name,
        path: group ? [name, 'total' in group ? 'total' : 'records'] : [name],
        isSummable: group !== undefined,
      },
    ];
  });
}

/** Orders rows for `sort=`: by `value` ascending, or by any other column largest first. */
export function sorted(rows: Row[], sort: string | undefined): Row[] {
  if (sort === undefined) return rows;
  if (sort === 'value') return rows.toSorted((a, b) => byNumberOrText(a.value, b.value));
  const size = (row: Row): number => {
    const figure = lookUp(row, sort.split('.'), true) ?? 0;
    const number = isFields(figure) ? (figure.total ?? figure.records) : figure;
    if (typeof number === 'number') return number;
    throw new LookupError('`sort=` must be "value", or name a number in each row, such as "records".');
  };
  return rows.toSorted((a, b) => size(b) - size(a));
}

function formatCell(value: unknown, digits: number): string {
  if (typeof value === 'number') return formatNumber(value, Number.isInteger(value) ? 0 : digits || 1);
  if (!Array.isArray(value)) return value === undefined ? '' : String(value ?? '—');
  const numbers = value.map(asNumber);
  return numbers.every((number) => Number.isInteger(number)) ? ranges(numbers as number[]) : value.join(', ');
}
