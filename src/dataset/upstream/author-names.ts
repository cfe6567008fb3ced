import { groupBy } from '../text/order.ts';
import { isCommonWord } from './common-words.ts';
import type { Redactor } from './message.ts';

const WORD = /[\p{L}\p{M}\d]+/gu;
/** What may stand between two words of one name. The text may be wrapped there. */
const WITHIN_NAME = /^(?:[.,]?[^\S\n]*\n?[^\S\n]*|['’-])$/;
const ENDS_IN_CREDIT = /\b(?:by|thanks(?: to)?)\s$/i;

/**
 * Returns a function that replaces these people's names with `[redacted]`, whatever their accents. A name of one word
 * is kept, since it is often an ordinary word too. So is one in small letters, unless it follows "by" or "thanks".
 */
export function nameRedactor(authors: Iterable<string>): Redactor {
  const spellings = [...authors].flatMap(spellingsOf).sort((a, b) => b.length - a.length);
  const byFirstWord = groupBy(spellings, ([first = '']) => first);
  return (text) => {
    const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
      key: keyOf(word),
      start: index,
      end: index + word.length,
    }));
    const continuesName = (index: number): boolean =>
      WITHIN_NAME.test(text.slice(words[index - 1]?.end, words[index]?.start));
    let result = '';
    let copied = 0;
    for (const [index, { key, start }] of words.entries()) {
      if (start < copied) continue;
      const name = byFirstWord
        .get(key)
        ?.find((keys) =>
          keys.every((each, nth) => words[index + nth]?.key === each && (!nth || continuesName(index + nth))),
        );
      if (!name) continue;
      const end = words[index + name.length - 1]?.end ?? start;
      const isLowerCase = /^\P{Lu}*\p{Ll}$/u.test(text.slice(start, end));
      if (isLowerCase && !ENDS_IN_CREDIT.test(text.slice(0, start))) continue;
      result += `${text.slice(copied, start)}[redacted]`;
      copied = end;
    }
    return result + text.slice(copied);
  };
}

/** Lists the words of each usual form of a name: as it is, without its middle names, and with "Family, Given" turned round. */
function spellingsOf(author: string): string[][] {
  const name = author.replace(/<.*|\(.*?\)|".*?"|,? [JS]r\.?\s*$/g, ' ').trim();
  const parts = name.split(',').reverse().join(' ').split(/\s+/).filter(Boolean);
  const isNoPerson = /\bbot\]?$|@/i.test(name) || parts.every(isCommonWord);
  if (parts.length < 2 || isNoPerson) return [];
  return [name, parts.join(' '), `${parts[0]} ${parts.at(-1)}`]
    .map((form) => (form.match(WORD) ?? []).map(keyOf))
    .filter((keys) => keys.length > 1 && keys.some((key) => key.length > 1));
}

function keyOf(word: string): string {
  return word.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
