import type { PhrasingContent, Table, TableRow } from 'mdast';
import { plain, tidy } from './inline.ts';

export interface Column<Item> {
  /** The heading: plain text, or nodes. */
  title: string | PhrasingContent[];
  cell(item: Item): PhrasingContent[];
  isNumber?: boolean;
}

/**
 * Builds a table as syntax nodes, because parsing thousands of rows of Markdown takes ten times as long. A column given
 * as `false` is left out.
 */
export function table<Item>(items: readonly Item[], columns: (Column<Item> | false)[]): Table {
  const shown = columns.filter((column) => column !== false);
  const row = (cells: PhrasingContent[][]): TableRow => ({
    type: 'tableRow',
    children: cells.map((children) => ({ type: 'tableCell', children: tidy(children) })),
  });
  return {
    type: 'table',
    align: shown.map(({ isNumber }) => (isNumber ? 'right' : null)),
    children: [
      row(shown.map(({ title }) => (typeof title === 'string' ? plain(title) : title))),
      ...items.map((item) => row(shown.map(({ cell }) => cell(item)))),
    ],
  };
}
