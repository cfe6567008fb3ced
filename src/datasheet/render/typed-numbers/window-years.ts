import type { Root } from 'mdast';
import type { Figures } from '../../../dataset/records/figures.ts';
import type { TypedNumber } from './find/numbers.ts';
import type { TypedProse } from './prose.ts';
import { contains, statementFinder } from './statements.ts';

/** A year that was typed beside the count of a date window. The window moves on each year, and the typed year does not. */
export interface WindowYear extends TypedNumber {
  /** The figure that has this year today, if there is one. */
  figure: string | undefined;
}

/** The figures that hold the snapshot's year and each of the three years before it. */
const YEAR_FIGURES = ['thisYear.from', 'twoYears.from', 'threeYears.from', 'older.to'].map((end) => `windows.${end}`);

/** Picks the years, among the `typed` numbers, that share a sentence or a table's row with a window's count or share. */
export function windowYears(
  root: Root,
  { markdown, names }: Pick<TypedProse, 'markdown' | 'names'>,
  typed: TypedNumber[],
  { windows }: Figures,
): WindowYear[] {
  const mentions = names.filter(({ path }) => path.slice(0, -1).includes('windows'));
  if (mentions.length === 0 || !windows) return [];
  const statementAt = statementFinder(root, markdown);
  const isYear = (path: string[]): boolean => ['from', 'to'].includes(path.at(-1) ?? '');

  return typed.flatMap((number) => {
    const year = /^\d{4}(?=$|-01-01$|-12-31$)/.exec(number.text)?.[0];
    if (number.kind === 'number' || year === undefined) return [];
    const statement = statementAt(number.start);
    const beside = mentions.filter(({ offset }) => statement.some((span) => contains(span, offset)));
    const figure = YEAR_FIGURES[Number(windows[0]?.from) - Number(year)];
    // A typed year is left alone if no window starts in it, and the statement already prints its window's year from a figure.
    const isOtherYear = figure === undefined && beside.some(({ path }) => isYear(path));
    return beside.some(({ path }) => !isYear(path)) && !isOtherYear ? { ...number, text: year, figure } : [];
  });
}
