import { distinct } from '../../../dataset/text/order.ts';
import type { SourceReader } from '../../run/source-reader.ts';

export interface FixText {
  /** The lines that the fix removes. */
  removed: string;
  /** The lines that the fix adds. */
  added: string;
  /** All that is known of the broken code. */
  oldCode: string;
  /** The text of the added or changed tests. */
  tests: string;
}

export interface Detail {
  kind: 'name' | 'message';
  text: string;
}

/** Fewer words in a row may be shared by chance. */
const LEAST_WORDS = 3;
const WORD = /[\p{L}\d_]+/gu;

/** Lists the names and exact messages that the fix brings, that the tests need, and that the old code lacks. */
export function neededDetails(reader: SourceReader, { removed, added, oldCode, tests }: FixText): Detail[] {
  const [fix, test] = [reader.readFragment(added), reader.readFragment(tests)];
  const names = fix.defined.filter((name) => test.used.includes(name));
  const expected = wordsOf(test.strings.flatMap(({ parts }) => parts).join(' '));
  const messages = fix.strings.flatMap(({ parts }) => parts.flatMap((part) => sharedPhrases(part, expected)));
  // The old strings are read too, since a message may be split over several lines of code.
  const oldStrings = [removed, oldCode].flatMap((code) => reader.readFragment(code).strings);
  const old = [removed, oldCode, ...oldStrings.flatMap(({ parts }) => parts)].join('\n');
  return lackedBy(old, [
    ...distinct(names).map((text): Detail => ({ kind: 'name', text })),
    ...distinct(messages).map((text): Detail => ({ kind: 'message', text })),
  ]);
}

/** Keeps the details that a text does not have, whatever its punctuation and line breaks. */
export function lackedBy(text: string, details: Detail[]): Detail[] {
  const words = wordsOf(text);
  return details.filter((detail) => !words.includes(wordsOf(detail.text)));
}

/** A text's words, each between spaces, so that `includes` finds only whole words. */
function wordsOf(text: string): string {
  return ` ${(text.match(WORD) ?? []).join(' ')} `;
}

/** Finds the longest stretches of a string whose words are also, in that order, in `expected`. */
function sharedPhrases(text: string, expected: string): string[] {
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ from: index, to: index + word.length }));
  const phrase = (first: number, last: number): string =>
    text.slice(first === 0 ? 0 : words[first]?.from, last === words.length - 1 ? undefined : words[last]?.to).trim();
  const phrases: string[] = [];
  for (let first = 0; first < words.length; ) {
    let end = first;
    while (end < words.length && expected.includes(wordsOf(phrase(first, end)))) end++;
    const isLongEnough = end - first >= LEAST_WORDS;
    if (isLongEnough) phrases.push(phrase(first, end - 1));
    first = isLongEnough ? end : first + 1;
  }
  return phrases;
}
