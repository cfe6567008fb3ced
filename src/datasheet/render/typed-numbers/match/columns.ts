import { groupBy } from '../../../../dataset/text/order.ts';
import type { Choice } from './choose-figure.ts';
import type { FigureMatch } from './equal-figures.ts';
import { closestLabelsIn } from './labels.ts';

/** Fewer cells than this may all equal one figure's rows by chance. */
export const MIN_COLUMN_CELLS = 3;

/**
 * Finds the figures of whole columns of tables, and of lists. If most cells of a column have the same figure, each in the row that its
 * label names, the column is that figure whatever its heading says. Its other cells get no figure.
 */
export function figuresOfColumns(choices: Choice[]): Map<Choice, FigureMatch | undefined> {
  const inTables = choices.filter(({ number }) => number.column !== undefined);
  const columns = groupBy(inTables, ({ number }) => `${number.column} ${number.text.endsWith('%')}`);
  return new Map([...columns.values()].flatMap(figuresOfColumn));
}

function figuresOfColumn(cells: Choice[]): [Choice, FigureMatch | undefined][] {
  const readings = cells.flatMap((cell) =>
    cell.equal.flatMap((match) =>
      match.rows
        .filter((row) => closestLabelsIn(cell.number.label, row).includes(row.label))
        .map(({ label }) => ({ cell, match, label, rest: match.path.filter((part) => part !== label).join('\0') })),
    ),
  );
  const sizeOf = (group: typeof readings, key: (reading: (typeof readings)[number]) => unknown): number =>
    new Set(group.map(key)).size;
  const [best] = [...groupBy(readings, ({ rest }) => rest).values()]
    .filter((group) => sizeOf(group, ({ label }) => label) >= MIN_COLUMN_CELLS)
    .filter((group) => sizeOf(group, ({ match }) => match.value) > 1 && group.some(({ match }) => !isTiny(match)))
    .map((group) => ({ group, size: sizeOf(group, ({ cell }) => cell) }))
    .sort((a, b) => b.size - a.size || a.group[0].match.rows.length - b.group[0].match.rows.length);
  if (!best || best.size < 0.75 * cells.length)
    return cells.filter((cell) => isEqualByChance(cell, cells)).map((cell) => [cell, undefined]);
  return cells.map((cell) => {
    // A cell whose label fits two rows with its value could be either.
    const [only, second] = best.group.filter((reading) => reading.cell === cell);
    return [cell, second ? undefined : only?.match];
  });
}

/** Where most cells that name a figure's rows differ from them, the column counts something else, such as one split. */
function isEqualByChance({ figure }: Choice, cells: Choice[]): boolean {
  const [row] = figure?.rows ?? [];
  if (!row) return false;
  const naming = cells.filter(({ number }) => closestLabelsIn(number.label, row).length > 0);
  const agreeing = naming.filter((cell) => cell.figure?.rows.length);
  return naming.length >= MIN_COLUMN_CELLS && agreeing.length < naming.length / 2;
}

function isTiny({ value }: FigureMatch): boolean {
  return Number.isInteger(value) && Number(value) <= 3;
}
