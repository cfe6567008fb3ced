import type { Figures } from '../../../../dataset/records/figures.ts';
import { groupBy } from '../../../../dataset/text/order.ts';
import type { TypedNumber } from '../find/numbers.ts';
import { agreement } from './agreement.ts';
import { figuresOfColumns } from './columns.ts';
import { equalFigures, type FigureMatch, singleFigures } from './equal-figures.ts';
import { type Choice, NAMED, NONE, type NumberInPage } from './evidence.ts';
import { isBound, isOutcome, isRate } from './sentence-cues.ts';
import { initialsIn, namesSomethingElse, nameWords, ownWordsOf, wordsOf } from './words.ts';

/** Works out which figure each of a page's numbers means. `numbers` are in the order of the page. */
export function chooseFigures(numbers: TypedNumber[], figures: Figures): Choice[] {
  if (numbers.length === 0) return [];
  const all = singleFigures(figures);
  const choices: Choice[] = [];
  const texts = new Set(numbers.map(({ text }) => text));
  const equalTo = new Map(Array.from(texts, (text) => [text, equalFigures(text, all)]));
  for (const number of numbers) {
    const ownWords = ownWordsOf(number);
    const last = choices.findLast(({ figure }) => figure);
    const context: NumberInPage = {
      number,
      ownWords,
      previous: last && isSameStatement(last.number, number) ? last.figure : undefined,
      windows: figures.windows,
    };
    const scored = (equalTo.get(number.text) ?? [])
      .map((match) => ({ match, score: isExact(number, match) ? agreement(match, context) : NONE }))
      .sort((a, b) => b.score - a.score);
    const [best, second] = scored;
    const isTie = best && second && best.score === second.score && !isSameThing(best.match, second.match, best.score);
    const figure = best && best.score > NONE && !isTie ? best.match : undefined;
    choices.push({ number, equal: scored.map(({ match }) => match), figure });
  }
  const byText = groupBy(choices, ({ number }) => number.text.replaceAll(',', ''));
  const ofColumns = figuresOfColumns(choices);
  return choices.map((choice) => ({
    ...choice,
    figure: ofColumns.has(choice)
      ? ofColumns.get(choice)
      : (choice.figure ?? repeatedFigure(choice, byText.get(choice.number.text.replaceAll(',', '')) ?? [])),
  }));
}

/** Whether the second number is in the rest of the first one's sentence, or in a later cell of its table row. */
function isSameStatement(first: TypedNumber, second: TypedNumber): boolean {
  return second.start - first.end <= first.after.length + 2 || (first.line === second.line && second.phrase === '');
}

/** A bound or an outcome is no figure, 0 and 1 can be only a row's count, and a number "per task" is none but an average. */
function isExact(number: TypedNumber, { path, rows }: FigureMatch): boolean {
  const isPerRecord = isRate(number) && path.length === 1;
  return !isPerRecord && !isBound(number) && !isOutcome(number) && (rows.length > 0 || !/^[01]$/.test(number.text));
}

/** Two figures that the same words name are two ways to count one thing, unless they are rows of one figure. */
function isSameThing(first: FigureMatch, second: FigureMatch, score: number): boolean {
  const areRivalRows = first.rows.some(({ figure, label }, depth) => {
    const other = second.rows[depth];
    return other?.figure === figure && other.label !== label;
  });
  const labelsOf = ({ rows }: FigureMatch): string => rows.map(({ label }) => label).join();
  const nounOf = ({ names }: FigureMatch): string | undefined =>
    nameWords(names.filter((name) => name !== 'length')).at(-1);
  const isSameCount =
    labelsOf(first) === labelsOf(second) && (first.rows.length > 0 || nounOf(first) === nounOf(second));
  return !areRivalRows && (score >= NAMED || isSameCount);
}

/**
 * A page repeats its numbers in other words: "200 pull requests", then "PRs: 200". A repeat has the same figure if the
 * two share a word or its initials, or if the number is too unusual to recur by chance.
 */
function repeatedFigure({ number, equal }: Choice, choices: Choice[]): FigureMatch | undefined {
  const ownWords = ownWordsOf(number);
  if (namesSomethingElse(ownWords)) return undefined;
  const repeats = choices.flatMap(({ number: other, figure }) => {
    const match = figure && Number(figure.value) >= 5 && equal.find(({ path }) => path.join() === figure.path.join());
    if (!match || !isExact(number, match)) return [];
    const value = Number(match.value);
    const isUnusual = value > 100 && value % 50 !== 0 && value % 64 !== 0;
    const nouns = [...wordsOf(other.phrase || other.label).slice(-1), ...initialsIn(other)];
    const sharesNoun = match.rows.length === 0 && nouns.some((noun) => ownWords.includes(noun));
    return isUnusual || sharesNoun ? [match] : [];
  });
  return new Set(repeats).size === 1 ? repeats[0] : undefined;
}
