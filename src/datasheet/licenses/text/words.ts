import { distance } from 'fastest-levenshtein';

/** A text as a list of words, so that wrapping, comment signs, punctuation and list numbers do not matter. */
export interface Words {
  list: string[];
  /** Where each word starts and ends in the text. */
  starts: number[];
  ends: number[];
  /** For each word that has two more after it, a hash of the three. */
  triples: number[];
}

/** A URL or an HTML tag, which is skipped, or else a word. An emoji or a run of undecodable bytes is a word too. */
const TOKEN =
  /https?:\/\/[\w.~:/?#@!$&*+=%-]+|<\/?(?:[abip]|br|h\d|[ou]l|li|div|span|pre|em|strong)(?: [\w-]+="[^"]{0,200}")* ?\/?>|([\p{L}\p{M}\d]+|\p{Emoji_Presentation}|\uFFFD{2,})/giu;
/** Copies of one licence number their clauses in different ways. */
const LIST_NUMBER = /^(?:[a-z]|\d+|[ivx]+)$/;

export function wordsOf(text: string): Words {
  const words: Words = { list: [], starts: [], ends: [], triples: [] };
  let [secondLast, last] = [0, 0];
  // `matchAll` would copy the pattern for each text, and most texts are short.
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 1: spelling, index } = match;
    const word = spelling?.toLowerCase().replace('licenc', 'licens');
    if (word === undefined || LIST_NUMBER.test(word)) continue;
    const hash = hashOf(word);
    if (words.list.length >= 2) words.triples.push((Math.imul(secondLast, 961) + Math.imul(last, 31) + hash) >> 1);
    [secondLast, last] = [last, hash];
    words.list.push(word);
    words.starts.push(index);
    words.ends.push(index + word.length);
  }
  return words;
}

/** Whether two words differ only by a typo or a plural. A prefix, as in "irrevocable", makes another word. */
export function isSameWord(a: string, b: string): boolean {
  const typos = Math.min(2, Math.floor(Math.min(a.length, b.length) / 5));
  return a === b || `${a}s` === b || a === `${b}s` || (a[0] === b[0] && distance(a, b) <= typos);
}

/** Hashes a word with FNV-1a. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/**
 * Reduces a text to lower-case words and numbers with single spaces between them, for regular expressions to search.
 */
export function plainWords(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('licenc', 'licens')
    .replace(/[^a-z\d]+/g, ' ');
}
