import { groupBy } from '../../../../dataset/text/order.ts';
import type { FigureMatch } from './equal-figures.ts';
import type { Choice } from './evidence.ts';
import { closestLabelsIn } from './labels.ts';
import { anyOf, namesCorpus, nameWords, wordsOf } from './words.ts';

/** Fewer cells than this may all equal one figure's rows by chance. */
export const MIN_COLUMN_CELLS = 3;

const namesWhole = anyOf('total all overall sum full ours this');

/**
 * Finds the figures of whole columns of tables, and of lists. If most cells of a column have the same figure, each in the row that its
 * label names, the column is that figure whatever its heading says. Its other cells get no figure.
 */
export function figuresOfColumns(choices: Choice[]): Map<Choice, FigureMatch | undefined> {
  const inTables = choices.filter(({ number }) => number.column !== undefined);
  const columns = groupBy(inTables, ({ number }) => `${number.column} ${number.text.endsWith('%')}`);
  const byChance = inTables.filter((cell) => isEqualByChance(cell, inTables));
  return new Map([
    ...byChance.map((cell): [Choice, undefined] => [cell, undefined]),
    ...[...columns.values()].flatMap(figuresOfColumn),
  ]);
}

/** A reading is one figure that a cell equals. Those with the same `rest` of the path differ only in their row. */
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
  if (!best || best.size < 0.75 * cells.length) return [];
  return cells.map((cell) => {
    // A cell whose label fits two rows with its value could be either.
    const [only, second] = best.group.filter((reading) => reading.cell === cell);
    return [cell, second ? undefined : only?.match];
  });
}

/** Whether the other cells of its table show that a cell counts something else than the figure that it equals. */
function isEqualByChance(cell: Choice, cells: Choice[]): boolean {
  const { figure, number } = cell;
  const [row] = figure?.rows ?? [];
  const [rowLabel = ''] = number.label.split(';');
  const isInGrid = number.hasNumbersBeside && number.hasOtherRows;
  if (!row || (isInGrid && figure?.rows.length === 1 && isNamedByHeading(number.label, row)))
    return Boolean(figure && isInGrid) && !describesFigure(rowLabel, cell) && !isInRowOfCorpus(cell, cells);

  // Where the cells that name the figure's rows differ from them, the column holds scores, or counts one split.
  const naming = cells.filter(
    (other) => other.number.column === number.column && closestLabelsIn(other.number.label, row).length > 0,
  );
  const agreeing = naming.filter((other) => other.figure?.rows.length).length;
  return isInGrid
    ? naming.length > 1 && agreeing <= naming.length / 2
    : naming.length >= MIN_COLUMN_CELLS && agreeing < naming.length / 2;
}

/** A cell's label ends with its column's heading. One such as "Easy" names the same row for every cell below it. */
function isNamedByHeading(label: string, row: FigureMatch['rows'][number]): boolean {
  return closestLabelsIn(label.replace(/.*;/, ''), row).includes(row.label);
}

/** Whether a row's label says what is counted, as "Tasks" or "Tokens" does and a model's name does not. */
function describesFigure(rowLabel: string, { figure }: Choice): boolean {
  const words = wordsOf(rowLabel);
  return namesCorpus(words) || nameWords(figure?.names ?? []).some((word) => words.includes(word));
}

/** Where a table compares datasets or models, the row about the corpus is a total, or has the corpus's size. */
function isInRowOfCorpus({ number }: Choice, cells: Choice[]): boolean {
  return (
    namesWhole(wordsOf(number.label)) ||
    cells.some((cell) => cell.number.line === number.line && cell.figure && cell.equal.some(isRecords))
  );
}

function isRecords({ path }: FigureMatch): boolean {
  return path.join() === 'records';
}

function isTiny({ value }: FigureMatch): boolean {
  return Number.isInteger(value) && Number(value) <= 3;
}
