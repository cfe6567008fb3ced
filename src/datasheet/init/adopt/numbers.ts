import type { Root } from 'mdast';
import type { Figures } from '../../../dataset/records/figures.ts';
import { typedNumbers } from '../../render/typed-numbers/find.ts';
import { figureMatcher } from '../../render/typed-numbers/matching-figures.ts';
import { contains, type Span, statementFinder } from '../../render/typed-numbers/statements.ts';
import { windowYears } from '../../render/typed-numbers/window-years.ts';
import { chooseFigure } from './choose-figure.ts';

/** A page that is being adopted. */
export interface Page {
  markdown: string;
  root: Root;
  /** True for a page such as a README, which gets markers, and most of whose numbers are not about the corpus. */
  isEmbedded: boolean;
  /** The pairs of markers that the page already has. In `markdown`, letters stand in for them. */
  markers: Span[];
}

/** A part of the page, and the template that takes its place. */
export interface Replacement extends Span {
  template: string;
  /** The figure that the template prints. */
  path: string[];
}

/** A number or a date that stays as it was typed. `candidates` are the figures that have the same value. */
interface Unplaced extends Span {
  candidates: string[];
}

/** Finds a figure for each number, date and window's year that is outside the `liveTables`. */
export function placeNumbers(
  { root, markdown, isEmbedded }: Page,
  figures: Figures,
  liveTables: Span[],
): { placed: Replacement[]; unplaced: Unplaced[] } {
  const typed = typedNumbers(root, markdown, { inHtml: isEmbedded }).filter(
    ({ offset }) => !liveTables.some((table) => contains(table, offset)),
  );
  const spanOf = ({ offset, text }: (typeof typed)[number]): Span => ({ start: offset, end: offset + text.length });
  const statementAt = statementFinder(root, markdown);
  const matchesOf = figureMatcher(figures);
  const placed: Replacement[] = [];
  const unplaced: Unplaced[] = [];

  for (const number of typed.filter(({ kind }) => kind !== 'year')) {
    const matches = matchesOf(number.text);
    const last = placed.at(-1);
    const previous = last && statementAt(number.offset).some((span) => contains(span, last.start)) ? last : undefined;
    const match = chooseFigure(matches, number, { markdown, figures, previous, needsCue: isEmbedded });
    // A count that is still below a thousand does not show whether its author groups digits. A README's usually are.
    const isSmallCount = isEmbedded && /^\d{1,3}$/.test(number.text);
    if (match && isSmallCount)
      placed.push({ ...spanOf(number), ...match, template: match.template.replace('{{', '{{number ') });
    else if (match) placed.push({ ...spanOf(number), ...match });
    else if (!isEmbedded || number.noun)
      unplaced.push({ ...spanOf(number), candidates: matches.map(({ template }) => template) });
  }

  const names = placed.map(({ start, path }) => ({ offset: start, path }));
  const left = typed.filter(({ offset }) => !placed.some(({ start }) => start === offset));
  for (const year of windowYears(root, { markdown, names }, left, figures)) {
    const { figure } = year;
    if (figure) placed.push({ ...spanOf(year), template: `{{${figure}}}`, path: figure.split('.') });
    else if (year.kind === 'year') unplaced.push({ ...spanOf(year), candidates: [] });
  }
  return { placed, unplaced: unplaced.filter(({ start }) => !placed.some((other) => other.start === start)) };
}
