import type { Root } from 'mdast';
import { type Figures, figureName } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import { anyOf, CORPUS_NOUNS, wordsOf } from './match/words.ts';
import { STAND_IN, type TypedProse } from './prose.ts';
import { contains, type Span } from './statements.ts';
import {
  cellText,
  isNumberText,
  isRows,
  listedFields,
  type RowFigure,
  rowFigures,
  rowFinder,
  type TypedTable,
  typedTables,
} from './tables.ts';

/** A hand-made table that names some rows of a figure, and leaves others out. */
export interface PartialTable extends Span {
  line: number;
  figure: string;
  missing: string[];
}

/** A figure, and those of its rows that a table names. */
interface NamedRows extends RowFigure {
  named: Set<unknown>;
}

const namesCount = anyOf(`${CORPUS_NOUNS} count number size share percent total n`);

export function partialTables(root: Root, { names }: TypedProse, figures: Figures): PartialTable[] {
  return typedTables(root).flatMap((whole) => {
    // A line such as `{{#if …}}` has become a row with the stand-in alone.
    const table = { ...whole, rows: whole.rows.filter((cells) => cells.map(cellText).join() !== STAND_IN) };
    const paths = names.filter(({ offset }) => contains(table, offset)).map(({ path }) => path);
    if (table.rest || paths.some(([helper]) => helper === 'historical' || helper === 'each')) return [];

    const isMostOfTable = ({ named }: NamedRows): boolean => named.size > table.rows.length / 2;
    const byName = namedInExpressions(paths, figures).filter(isMostOfTable);
    const fits = byName.length > 0 ? byName : namedByLabels(table, figures).filter(isMostOfTable);
    const [closest] = fits
      .map(({ path, rows, named }) => ({
        start: table.start,
        end: table.end,
        line: table.line,
        figure: figureName(path),
        missing: rows.filter((row) => !named.has(row)).map(({ value }) => String(value)),
      }))
      .sort((a, b) => a.missing.length - b.missing.length);
    return closest?.missing.length ? closest : [];
  });
}

/** Finds the rows that expressions such as `byLicense.MIT.records` name. The date windows are fixed, and so left out. */
function namedInExpressions(paths: string[][], figures: Figures): NamedRows[] {
  const mentions = paths.flatMap((path) => {
    let value: unknown = figures;
    for (const [depth, key] of path.entries()) {
      if (isRows(value)) return { path: path.slice(0, depth), rows: value, key };
      value = isFields(value) && key !== 'windows' ? value[key] : undefined;
    }
    return [];
  });
  return Array.from(groupBy(mentions, ({ path }) => figureName(path)).values(), (group) => {
    const [{ path, rows }] = group;
    return { path, rows, named: new Set(group.map(({ key }) => key).flatMap(rowsFinder(rows))) };
  });
}

/** Finds the figures whose rows the table's first column names, if the table gives their sizes or lists the fields. */
function namedByLabels(table: TypedTable, figures: Figures): NamedRows[] {
  const labels = table.rows.map(([label]) => cellText(label));
  const counted = rowFigures(figures)
    .filter((figure) => givesSizes(table, figure))
    .map((figure) => ({ ...figure, named: new Set(labels.flatMap(rowsFinder(figure.rows))) }));
  return [...counted, { path: ['fields'], rows: figures.fields, named: listedFields(table, figures) }];
}

/** Whether a column of numbers is headed as a count, or mostly has the figure's counts. A table of scores has none. */
function givesSizes({ headings, rows: typedRows }: TypedTable, { rows }: RowFigure): boolean {
  const rowOf = rowFinder(rows);
  return headings.some((heading, column) => {
    const numbers = typedRows.filter((cells) => column > 0 && isNumberText(cellText(cells[column])));
    const equal = numbers.filter(
      (cells) => cellText(cells[column]).replaceAll(',', '') === String(rowOf(cellText(cells[0]))?.records),
    );
    const isHeadedAsCount = /[#%]/.test(cellText(heading)) || namesCount(wordsOf(cellText(heading)));
    return (isHeadedAsCount ? numbers : equal).length > typedRows.length / 2;
  });
}

function rowsFinder(rows: RowFigure['rows']): (label: string) => RowFigure['rows'] {
  const rowOf = rowFinder(rows);
  return (label) => [rowOf(label) ?? []].flat();
}
