import type { Table } from 'mdast';
import { isFields } from '../../../../dataset/records/record.ts';
import { byNumberOrText, distinct } from '../../../../dataset/text/order.ts';
import { counted } from '../../../../dataset/text/phrases.ts';
import { countsItems, type Rows } from '../../../figures/rows.ts';
import { table } from '../../markdown/table.ts';
import { type ColumnSpec, isLabelColumn, type Label, makeColumn, type TableLine } from './columns.ts';
import { sorted } from './order.ts';
import { valueAt } from './paths.ts';
import { type RowGroups, rowGroups } from './row-groups.ts';

export interface TableOptions {
  /** The heading of the rows' labels. */
  title: Label;
  digits?: number;
  /** A path to sort by: `value` ascending, any other largest first. */
  sort?: string;
  /** If set, adds a last row of totals with this label. */
  total?: Label;
  /** If set, adds a row with this label for the records that are in no row shown. */
  rest?: Label;
  /** The most rows to show. Without `sort`, these are the largest. */
  limit?: number;
  columns?: ColumnSpec[];
}

/** Builds the table for `{{table}}`. If its rows do not add up to its total, `notes` say why. */
export function rowTable(rows: Rows, options: TableOptions): { table: Table; notes: string[] } {
  const { title, digits, sort, total, rest, limit, columns = defaultColumns(rows) } = options;
  const shown = sorted(
    rows,
    sort ?? (limit === undefined ? undefined : countsItems(rows[0]) ? 'items' : 'records'),
  ).slice(0, limit);
  const lines: TableLine[] = shown.map((row) => ({ row }));
  const groups = rest || total ? rowGroups(rows, shown, Boolean(rest)) : undefined;
  if (rest && groups?.rest) lines.push({ label: rest, group: groups.rest });
  if (total && groups) lines.push({ label: total, group: groups.total });

  const specs = columns.some(isLabelColumn) ? columns : [{ title, path: ['value'] }, ...columns];
  const notes: string[] = [];
  const overlap = total && groups && overlapNote(rows, groups.shared, specs);
  if (overlap) notes.push(overlap);
  if (total && !rest && shown.length < rows.length)
    notes.push(`The total includes ${counted(rows.length - shown.length, 'row that is', 'rows that are')} not shown.`);
  const made = specs.map((spec) => makeColumn(spec, rows, lines, digits));
  return { table: table(lines, made), notes };
}

function overlapNote(rows: Rows, shared: RowGroups['shared'], columns: ColumnSpec[]): string | false {
  if (shared.items) return 'The rows overlap: an item may be in several, and the total counts it once.';
  if (!shared.records) return false;
  if (!rows.itemTotals) return 'The rows overlap: a record may be in several, and the total counts it once.';
  const showsRecords = columns.some((column) => 'path' in column && ['records', 'share'].includes(column.path.join()));
  return showsRecords && 'A record may have items in several rows, and the total counts it once.';
}

const RECORD_COLUMNS = { records: 'Records', share: 'Share' };
const ITEM_COLUMNS = { items: 'Items', itemShare: 'Share of items', records: 'Records' };

/** Returns the rows' own columns, then one for each nested figure, or one for each row of a nested `by`. */
function defaultColumns(rows: Rows): ColumnSpec[] {
  const own = countsItems(rows[0]) || rows.itemTotals ? ITEM_COLUMNS : RECORD_COLUMNS;
  const names = Object.keys(rows[0] ?? {}).filter(
    (name) => !['value', 'share', 'from', 'to', ...Object.keys(own)].includes(name),
  );
  const nested = names.flatMap((name) => {
    const inner = rows.map((row) => valueAt(row, [name])).flatMap((figure) => (Array.isArray(figure) ? figure : []));
    const values = distinct(inner.filter(isFields).map(({ value }) => String(value))).sort(byNumberOrText);
    if (values.length === 0) return { title: name, path: [name] };
    return values.map((value) => ({ title: value, path: [name, value, countsItems(inner[0]) ? 'items' : 'records'] }));
  });
  return [...Object.entries(own).map(([name, title]) => ({ title, path: [name] })), ...nested];
}
