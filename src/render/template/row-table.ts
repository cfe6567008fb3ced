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
  /** The label of a last row of sums. */
  total?: string;
  /** The label of a row for the records that are in no other. */
  rest?: string;
}

interface Measure {
  title: string;
  /** From the row to the figure. */
  path: string[];
  /** Whether the column has a sum. */
  adds: boolean;
}

/** For rows in which a record can count several times, as with languages: how many records are in any of them, or null if that is not known. */
export const recordsInRows = new WeakMap<Row, number | null>();

/** Rows as a table: their records and shares, then a column for each nested figure, and one for each row of a nested `by`. */
export function rowTable(given: Row[], { title, digits, sort, total, rest }: TableOptions): Table {
  const measures = [
    { title: 'Records', path: ['records'], adds: true },
    { title: 'Share', path: ['share'], adds: true },
    ...nestedMeasures(given),
  ];
  const read = (row: Row, { path, adds }: Measure): unknown => lookUp(row, path, true) ?? (adds ? 0 : null);
  const lines = sorted(given, sort).map((row) => ({
    label: String(row.value),
    cells: measures.map((measure) => read(row, measure)),
  }));
  const sum = (column: number): number => lines.reduce((all, { cells }) => all + Number(cells[column] ?? 0), 0);

  const whole = Math.round(sum(0) / sum(1)) || 0;
  const known = given[0] && recordsInRows.get(given[0]);
  if (known === null && (rest || total))
    throw new LookupError(
      'A record may be in several of these rows, so `rest=` and `total=` would be wrong. Leave them out.',
    );
  const inRows = known ?? sum(0);
  const inTable = rest ? Math.max(whole, inRows) : inRows;
  if (rest && whole > inRows) lines.push({ label: rest, cells: [whole - inRows, (whole - inRows) / whole] });
  if (total)
    lines.push({
      label: total,
      cells: measures.map(({ adds }, column) =>
        column === 0 ? inTable : column === 1 ? whole && inTable / whole : adds ? sum(column) : undefined,
      ),
    });

  return table(lines, [
    { title, cell: ({ label }) => plain(label) },
    ...measures.map((measure, column) => ({
      title: measure.title,
      isNumber: lines.some(({ cells }) => typeof cells[column] === 'number'),
      cell: ({ cells }: (typeof lines)[number]) =>
        plain(column === 1 ? formatPercent(Number(cells[1]), digits) : shown(cells[column], digits)),
    })),
  ]);
}

function nestedMeasures(rows: Row[]): Measure[] {
  const names = Object.keys(rows[0] ?? {}).filter(
    (name) => !['value', 'records', 'share', 'from', 'to'].includes(name),
  );
  return names.flatMap((name): Measure[] => {
    const figures = rows.map((row) => lookUp(row, [name], true));
    const inner = figures.flatMap((figure) => (Array.isArray(figure) ? figure.filter(isFields) : []));
    if (inner.length > 0) {
      const values = distinct(inner.map(({ value }) => String(value))).sort(byNumberOrText);
      return values.map((value) => ({ title: value, path: [name, value, 'records'], adds: true }));
    }
    const group = figures.find(isFields);
    return [
      { title: name, path: group ? [name, 'total' in group ? 'total' : 'records'] : [name], adds: group !== undefined },
    ];
  });
}

function sorted(rows: Row[], sort: string | undefined): Row[] {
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

function shown(value: unknown, digits: number): string {
  if (typeof value === 'number') return formatNumber(value, Number.isInteger(value) ? 0 : digits || 1);
  if (!Array.isArray(value)) return value === undefined ? '' : String(value ?? '—');
  const numbers = value.map(asNumber);
  return numbers.every((number) => Number.isInteger(number)) ? ranges(numbers as number[]) : value.join(', ');
}
