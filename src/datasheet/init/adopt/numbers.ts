import type { Figures } from '../../../dataset/records/figures.ts';
import type { TypedNumber } from '../../render/typed-numbers/find/numbers.ts';
import { countsCorpus } from '../../render/typed-numbers/match/counts-corpus.ts';
import type { FigureMatch } from '../../render/typed-numbers/match/equal-figures.ts';
import type { Choice } from '../../render/typed-numbers/match/evidence.ts';
import { isBound, isOutcome } from '../../render/typed-numbers/match/sentence-cues.ts';
import { namesSomethingElse, ownWordsOf } from '../../render/typed-numbers/match/words.ts';
import { contains, type Span } from '../../render/typed-numbers/statements.ts';
import { windowYears } from '../../render/typed-numbers/window-years.ts';
import type { Page, Replacement } from './page.ts';

export interface PlacedNumber extends Replacement {
  host?: TypedNumber['host'];
}

export interface SortedNumbers {
  placed: PlacedNumber[];
  /** The numbers and dates that stay as typed, but need the user's eye. `figure` is set where only the place is wrong. */
  unplaced: (Span & { candidates: FigureMatch[]; figure?: FigureMatch })[];
  /** The numbers that equal their figure today, and stay because they tell of the past. */
  history: Span[];
}

/** Decides what happens to each number, date and window's year that is outside the `liveTables`. */
export function placeNumbers(page: Page, allChoices: Choice[], figures: Figures, liveTables: Span[]): SortedNumbers {
  const { root, markdown, isEmbedded } = page;
  const isOutsideTables = ({ start }: Span): boolean => !liveTables.some((table) => contains(table, start));
  const choices = allChoices
    .filter(({ number }) => isOutsideTables(number))
    .map((choice) => ({ ...choice, figure: choice.figure ?? (isEmbedded ? undefined : onlyEqualFigure(choice)) }));
  const chosen = choices.flatMap(({ number, figure }) =>
    figure && canHoldFigure(number, page) ? [placement(number, figure, page)] : [],
  );

  const names = chosen.map(({ start, path }) => ({ offset: start, path }));
  const left = page.numbers.filter((number) => isOutsideTables(number) && !startsAt(chosen, number));
  const years = windowYears(root, { markdown, names }, left, figures);
  for (const { start, text, figure } of years)
    if (figure) chosen.push({ start, end: start + text.length, template: `{{${figure}}}`, path: figure.split('.') });

  chosen.sort((a, b) => a.start - b.start);

  const isHistory = ({ start }: Span): boolean => page.isHistory(start, chosen);
  const placed = chosen.filter((each) => !isHistory(each));
  const unplaced = [
    ...choices
      .filter((choice) => needsReview(choice, page, figures))
      .map(({ number, equal, figure }) => ({
        ...number,
        figure,
        candidates: figure ? [figure] : equal,
      })),
    ...years.filter(({ kind }) => kind === 'year').map(({ start, end }) => ({ start, end, candidates: [] })),
  ].filter((each) => !startsAt(chosen, each) && !isHistory(each));
  return { placed, unplaced: unplaced.sort((a, b) => a.start - b.start), history: chosen.filter(isHistory) };
}

function startsAt(spans: Span[], { start }: Span): boolean {
  return spans.some((span) => span.start === start);
}

/** A datasheet is about nothing but its corpus, so there a large number needs no words if one built-in figure has it. */
function onlyEqualFigure({ number, equal }: Choice): FigureMatch | undefined {
  const [only, second] = equal.filter(({ path }) => !path.includes('custom') && !path.includes('byProject'));
  const isSmallOrSpelt = /^\d\d?$|^\p{L}/u.test(number.text);
  const isClear = number.within === 'prose' && !isSmallOrSpelt && !isBound(number) && !isOutcome(number);
  return isClear && !second && only?.path[0] !== 'windows' ? only : undefined;
}

/** Code is often a command or its past output, so it is left to the user. A template cannot print inside HTML. */
function canHoldFigure({ within }: TypedNumber, { isEmbedded }: Page): boolean {
  return within !== 'code' && (isEmbedded || within !== 'html');
}

function placement(number: TypedNumber, { template, path }: FigureMatch, { isEmbedded }: Page): PlacedNumber {
  const { start, end, host } = number;
  // A count that is still below a thousand does not show whether its author groups digits. A README's usually are.
  const isSmallCount = isEmbedded && !host && /^\d{1,3}$/.test(number.text);
  return { start, end, host, path, template: isSmallCount ? template.replace('{{', '{{number ') : template };
}

/** Most of a README's numbers are not about the corpus, and a small one equals some figure by chance. */
function needsReview({ number, equal, figure }: Choice, { isEmbedded }: Page, figures: Figures): boolean {
  if (figure || countsCorpus(number, figures)) return true;
  if (!isEmbedded && number.within === 'prose') return !/^\p{L}/u.test(number.text);
  const isSomethingElse = isBound(number) || isOutcome(number) || namesSomethingElse(ownWordsOf(number));
  const isTelling = ({ value, rows }: FigureMatch): boolean => Number(value) >= (rows.length === 0 ? 10 : 100);
  return number.within !== 'code' && !isSomethingElse && equal.some(isTelling);
}
