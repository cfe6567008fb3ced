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

/** Fewer words in a row may be shared by chance, unless they are all of a string in the fix or in a test. */
const LEAST_WORDS = 3;
/** A name that is written as a string, such as that of a setting, a logger or an error code. */
const KEY = /^_*[a-z][a-z\d]+([._][a-z\d]+)+$/i;
/** One word with punctuation, such as `Hold[` or `:param:`. It is a piece of some output, and is matched exactly. */
const NOTATION = /^(?!__)(?=.*[\W_])[\W_]*[a-z]{3,}[\W_]*$/i;
const WORD = /[\p{L}\d_]+/gu;

/** Lists the names and exact messages that the fix brings, that the tests need, and that the old code lacks. */
export function neededDetails(reader: SourceReader, { removed, added, oldCode, tests }: FixText): Detail[] {
  const [fix, test] = [reader.readFragment(added), reader.readFragment(tests)];
  const strings = distinct(fix.strings.map((text) => text.trim()));
  const expected = test.strings.join(' ');
  const [testWords, expectedWords] = [wordsOf(test.code), wordsOf(expected)];
  const wholeStrings = new Set([...strings, ...test.strings].map(wordsOf));
  const names = [
    ...fix.defined.filter((name) => test.used.includes(name)),
    ...strings.filter((text) => KEY.test(text) && testWords.includes(wordsOf(text))),
  ];
  const messages = strings.flatMap((text) => {
    if (NOTATION.test(text)) return expected.includes(text) ? text : [];
    return KEY.test(text) ? [] : sharedPhrases(text, expectedWords, wholeStrings);
  });
  // The old strings are read too, since a message may be split over several lines of code.
  const old = [removed, oldCode].flatMap((code) => [code, ...reader.readFragment(code).strings]);
  return lackedBy(old.join('\n'), [
    ...distinct(names).map((text): Detail => ({ kind: 'name', text })),
    ...distinct(messages).map((text): Detail => ({ kind: 'message', text })),
  ]);
}

/** Keeps the details that a text does not have. A phrase may differ in its punctuation and line breaks. */
export function lackedBy(known: string, details: Detail[]): Detail[] {
  const words = wordsOf(known);
  return details.filter(({ kind, text }) =>
    kind === 'message' && NOTATION.test(text) ? !known.includes(text) : !words.includes(wordsOf(text)),
  );
}

/** A text's words, each between spaces, so that `includes` finds only whole words. */
function wordsOf(text: string): string {
  return ` ${(text.match(WORD) ?? []).join(' ')} `;
}

/** Finds the longest stretches of a string whose words are also, in that order, in `expected`. */
function sharedPhrases(text: string, expected: string, wholeStrings: Set<string>): string[] {
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ from: index, to: index + word.length }));
  const phrase = (first: number, last: number): string =>
    text.slice(first === 0 ? 0 : words[first]?.from, last === words.length - 1 ? undefined : words[last]?.to).trim();
  const phrases: string[] = [];
  for (let first = 0; first < words.length; ) {
    let end = first;
    while (end < words.length && expected.includes(wordsOf(phrase(first, end)))) end++;
    const isLongEnough =
      end - first >= LEAST_WORDS || (end - first === 2 && wholeStrings.has(wordsOf(phrase(first, end - 1))));
    // Single letters alone, as in a regular expression, are no wording.
    if (isLongEnough && /\p{L}{2}|\d/u.test(phrase(first, end - 1))) phrases.push(phrase(first, end - 1));
    first = isLongEnough ? end : first + 1;
  }
  return phrases;
}
