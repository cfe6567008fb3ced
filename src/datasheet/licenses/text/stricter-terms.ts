import { plainWords } from './words.ts';

/** Terms that restrict more than a permissive licence does. One of them in a licence file is worth a look. */
const STRICTER_TERMS: Record<string, RegExp> = {
  // Python's own licence mentions the GPL only in a clause about its history.
  'the GPL':
    /(?<!previously distributed under the )gnu (lesser |library |affero )?(general public license|[al]?gpl)|\b[al]?gpl ?v?[23]\b/,
  'the MPL': /mozilla public license|\bmpl ?v?[12]\b/,
  'a Creative Commons licence': /creative ?commons|\bcc by\b/,
  'the Commons Clause': /\bcommons clause\b/,
  'a restriction on use':
    /\bnon ?commercial (use|purposes?) only|\bfor non ?commercial|\b(may|shall|must) not be used (for|in|by|to(?! endorse| promote))\b(?! advertising)|\bproprietary (no|and confidential)|\bno redistribution\b|\b(military|nuclear) facility|no express or implied licenses to any party s patent/,
};

/** The names of the stricter terms that a text mentions. */
export function stricterTermsIn(text: string): string[] {
  const words = plainWords(text);
  return Object.entries(STRICTER_TERMS).flatMap(([name, pattern]) => (pattern.test(words) ? [name] : []));
}
