import type { Root, Table, TableCell } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import type { FieldRow, Figures, Row } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { foldedKey } from '../../../dataset/text/order.ts';
import { type Span, spanOf } from './statements.ts';

/** A table that someone wrote out row by row. */
export interface TypedTable extends Span {
  line: number;
  /** False for a table inside a list or a quotation. */
  isTopLevel: boolean;
  headings: TableCell[];
  /** The rows, apart from `total` and `rest`. */
  rows: TableCell[][];
  total?: TableCell[];
  /** The row that stands for all that the table does not name, such as "Other". */
  rest?: TableCell[];
}

/** A figure that is a list of rows, such as `byLicense`. */
export interface RowFigure {
  path: string[];
  rows: Row<string | number>[];
}

const TOTAL = /^(grand )?(totals?|sum|overall|all)\b/i;
const REST = /^((all |the |\d+ )?(others?|rest|remaining)\b|\d+ more\b|…$|\.\.\.$)/i;
const BUILT_IN = ['byLicense', 'byProject', 'byLanguage', 'byGranularity', 'bySplit', 'byYear'] as const;

export function typedTables(root: Root): TypedTable[] {
  const tables: TypedTable[] = [];
  visit(root, 'table', (node: Table, _, parent) => {
    const [headings = [], ...rows] = node.children.map(({ children }) => children);
    const label = (): string => cellText(rows.at(-1)?.[0]);
    const total = TOTAL.test(label()) && !REST.test(label()) ? rows.pop() : undefined;
    const rest = REST.test(label()) ? rows.pop() : undefined;
    const line = node.position?.start.line ?? 1;
    tables.push({ ...spanOf(node), line, isTopLevel: parent?.type === 'root', headings, rows, total, rest });
  });
  return tables;
}

export function cellText(cell: TableCell | undefined): string {
  return cell ? textOf(cell).trim() : '';
}

/** Whether a text is a number and nothing else, such as "1,200", "7.1%" or "1.2M". */
export function isNumberText(text: string): boolean {
  return /^[<>~]?\d+(,\d{3})*(\.\d+)? ?[%kKMB]?$/.test(text);
}

export function rowFigures(figures: Figures): RowFigure[] {
  const all = [
    ...BUILT_IN.map((name) => ({ path: [name], rows: figures[name] })),
    ...Object.entries(figures.custom).map(([name, rows]) => ({ path: ['custom', name], rows })),
  ];
  return all.filter((figure): figure is typeof figure & RowFigure => isRows(figure.rows));
}

/** Returns the fields that a table's first column names, if they are most of the corpus's fields. */
export function listedFields({ rows }: TypedTable, { fields }: Figures): Set<FieldRow> {
  const fieldOf = rowFinder(fields);
  const listed = new Set(
    rows.flatMap(([label]) => cellText(label).split(/,\s*/)).flatMap((name) => fieldOf(name) ?? []),
  );
  return listed.size > Math.max(1, fields.length / 2) ? listed : new Set();
}

export function isRows(value: unknown): value is RowFigure['rows'] {
  return Array.isArray(value) && isFields(value[0]);
}

/**
 * Returns a function that finds the row for a typed label. It allows for "Apache 2.0" in place of "Apache-2.0", and for
 * a project without its owner, where only one row fits.
 */
export function rowFinder<Item extends { value: string | number }>(rows: Item[]): (label: string) => Item | undefined {
  const loose = (text: string): string => foldedKey(text).replace(/[\s_-]+/g, '');
  const indexes = [(text: string) => text, loose, (text: string) => loose(text.replace(/.*\//, ''))].map((keyOf) => {
    const index = new Map<string, Item | undefined>();
    for (const row of rows) {
      const key = keyOf(String(row.value));
      index.set(key, index.has(key) ? undefined : row);
    }
    return index;
  });
  return (label) => indexes[0]?.get(label) ?? indexes[1]?.get(loose(label)) ?? indexes[2]?.get(loose(label));
}
