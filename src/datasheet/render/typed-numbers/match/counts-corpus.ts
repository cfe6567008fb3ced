import type { Figures } from '../../../../dataset/records/figures.ts';
import type { TypedNumber } from '../find/numbers.ts';
import { fromWords } from '../number-words.ts';
import { isBound, isInComparison, isOutcome, isRate } from './sentence-cues.ts';
import { anyOf, namesCorpus, namesRecords, nameWords, wordsOf } from './words.ts';

const namesSize = anyOf('records projects repositories');
const isCountWord = anyOf('number of total no count');

/**
 * Whether a number's words say that it counts the corpus, whatever its value: "854 bugs", "Number of tokens: 14B" or
 * `| Records | 37 |`. "10 deprecated bugs" may count something else, and so may most nouns in code or as a bare label.
 */
export function countsCorpus(number: TypedNumber, { custom }: Figures): boolean {
  if ([isBound, isRate, isOutcome, isInComparison].some((test) => test(number)) || number.text.endsWith('%'))
    return false;
  const [phrase, label] = [wordsOf(number.phrase), wordsOf(number.label.replace(/;.*|\(.*\)/g, ''))];
  const nouns = label.filter((word) => !isCountWord([word]));
  if (number.within === 'code') return namesSize(phrase.slice(0, 1)) || (nouns.length === 1 && namesSize(nouns));

  const isInWords = /^\p{L}/u.test(number.text);
  if (phrase.length > 0) {
    const counted = phrase.slice(0, isInWords ? 2 : 1);
    // "Two examples" and "3 files" are more often the page's own than the corpus's.
    const isSmall = isInWords ? fromWords(number.text) < 10 : number.text.length === 1;
    return namesSize(counted) || (!isSmall && (isInWords ? namesRecords(counted) : namesCorpus(counted)));
  }
  if (nouns.length !== 1 || number.hasNumbersBeside) return false;
  const isFigureName = Object.keys(custom).some((name) => nameWords([name]).at(-1) === nouns[0]);
  return (
    namesRecords(nouns) || namesSize(nouns) || (nouns.length < label.length && (namesCorpus(nouns) || isFigureName))
  );
}
