import type { SingleFigure } from './equal-figures.ts';
import { LOOSE, NAMED, NONE, type NumberInPage } from './evidence.ts';
import { closestLabelsIn, labelsIn } from './labels.ts';
import { ownText } from './words.ts';

type FigureRow = SingleFigure['rows'][number];

/**
 * Words that show a window to be more than one year. "In 2025" may have the count of "2025 or later" today, and would be
 * false once the window had moved on.
 */
const OPEN_ENDED = /later|since|onwards?|after|from|newer|last|past|recent|\d\+|[≥>]|\d ?(-|–|to|and|or) ?\d/i;
const WINDOW_WORDS: Record<string, RegExp> = {
  twoYears: OPEN_ENDED,
  threeYears: OPEN_ENDED,
  older: /before|earlier|older|until|up to|prior|pre-|[≤<]/i,
};

/**
 * Scores how clearly the words around a number name one row of a figure. The number's own words name it, or share the
 * row with the number before, as in "12 MIT (40%)". The rest of the sentence and the heading mention it loosely, and so does
 * a list that has named another row, as in "278 XSS and 52 SQL injection cases" for the row "sqli".
 */
export function mentionOfRow(row: FigureRow, depth: number, figure: SingleFigure, context: NumberInPage): number {
  const { number, previous } = context;
  const sentence = `${number.label}; ${number.before} ${number.after}`;
  if (row.figure === 'windows' && !(WINDOW_WORDS[row.label]?.test(sentence) ?? true)) return NONE;
  const before = previous?.rows[depth];
  const isSameRow = before?.figure === row.figure && before.label === row.label;
  if (isSameRow && previous?.path.join() !== figure.path.join()) return NAMED + 0.5;
  if (row.figure === 'windows') return isWindowMentioned(row.label, sentence, context) ? NAMED : NONE;

  const named = closestLabelsIn(ownText(number), row);
  if (named.length > 0) return named.includes(row.label) ? NAMED : NONE;
  const continuesList = before?.figure === row.figure && /([,;·、，]|\band)\s*$/.test(number.before);
  return continuesList || labelsIn(`${sentence}; ${number.heading}`, row).has(row.label) ? LOOSE : NONE;
}

function isWindowMentioned(label: string, sentence: string, { windows }: NumberInPage): boolean {
  return label === 'older' || sentence.includes(String(windows?.find(({ value }) => value === label)?.from));
}
