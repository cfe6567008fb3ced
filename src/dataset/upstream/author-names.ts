import { groupBy } from '../text/order.ts';
import type { Redactor } from './message.ts';

const WORD = /[\p{L}\p{M}\d]+/gu;
/** What may stand between two words of one name. The text may be wrapped there. */
const WITHIN_NAME = /^(?:[.,]?[^\S\n]*\n?[^\S\n]*|['’-])$/;

/**
 * Returns a function that replaces these people's names with `[redacted]`, whatever their letter case and accents. A
 * name of one word is kept, since it is often an ordinary word too.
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
      result += `${text.slice(copied, start)}[redacted]`;
      copied = words[index + name.length - 1]?.end ?? start;
    }
    return result + text.slice(copied);
  };
}

/** Lists the words of each usual form of a name: as it is, without its middle names, and with "Family, Given" turned round. */
function spellingsOf(author: string): string[][] {
  const name = author.replace(/<.*|\(.*?\)|".*?"|,? [JS]r\.?\s*$/g, ' ').trim();
  const parts = name.split(',').reverse().join(' ').split(/\s+/).filter(Boolean);
  if (parts.length < 2 || /\[bot\]|@/.test(name)) return [];
  return [name, parts.join(' '), `${parts[0]} ${parts.at(-1)}`]
    .map((form) => (form.match(WORD) ?? []).map(keyOf))
    .filter((keys) => keys.length > 1 && keys.some((key) => key.length > 1));
}

function keyOf(word: string): string {
  return word.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
