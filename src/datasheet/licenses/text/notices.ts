import { distinct } from '../../../dataset/text/order.ts';
import { idsIn, parseExpression } from '../spdx.ts';
import { plainWords } from './words.ts';

/** Stands for a licence that is named without enough to tell which it is, as in "the GPL" or "a BSD licence". */
export const VAGUE = 'vague';

const VERSION =
  '(?:(?:license|as|published|by|the|free|software|foundation|either|in|gnu|[al]?gpl) ){0,12}v?(?:ersion)? ?';

/**
 * Patterns for the usual names of licences, to match against `plainWords` output. Each match is removed from the text
 * before the next pattern is tried, so order matters.
 */
const NAMES: [RegExp, string | ((...groups: string[]) => string)][] = [
  [/\bapache (?:software |public |org )?(?:licenses? ){0,2}(?:version |v ?)?2(?: 0)?\b/g, 'Apache-2.0'],
  [/\bmit (?:0|no attribution)\b/g, 'MIT-0'],
  [/\bmit\b(?! (?:style|like|cmu|media|edu))|\bexpat license/g, 'MIT'],
  [/\bisc\b/g, 'ISC'],
  [/\b0bsd\b|\b(?:zero|0) clause bsd|\bbsd (?:zero|0) clause/g, '0BSD'],
  [/\b(?:bsd (?:license )?(?:2|two) clause|(?:2|two) clause bsd|simplified bsd)\b/g, 'BSD-2-Clause'],
  [/\b(?:bsd (?:license )?(?:3|three) clause|(?:3|three) clause bsd|(?:new|modified|revised) bsd)\b/g, 'BSD-3-Clause'],
  [
    /\b(?:mozilla public licen[cs]e (?:mpl )?|mpl ?)(?:version |v ?)?(2 0|2|1 1)\b/g,
    (version) => `MPL-${version === '1 1' ? '1.1' : '2.0'}`,
  ],
  [/\b(?:eclipse public license|epl) ?(?:version |v ?)?([12]) 0\b/g, (major) => `EPL-${major}.0`],
  [
    new RegExp(`\\b(lesser |library |affero )?general public ${VERSION}([23])( 1)?\\b`, 'g'),
    (kind, major, minor) => `${kind === '' ? '' : kind === 'affero ' ? 'A' : 'L'}GPL-${major}.${minor ? 1 : 0}`,
  ],
  [
    /\b([al]?)gpl ?(?:version |v ?)?([23])( 1)?\b/g,
    (kind, major, minor) => `${kind.toUpperCase()}GPL-${major}.${minor ? 1 : 0}`,
  ],
  [/\bcc0\b/g, 'CC0-1.0'],
  [
    /\bcc by((?: nc)?(?: sa| nd)?) ([34]) 0\b/g,
    (kind, major) => `CC-BY${kind.toUpperCase().replaceAll(' ', '-')}-${major}.0`,
  ],
  [/\bthe unlicense\b/g, 'Unlicense'],
  [/\bboost software license\b/g, 'BSL-1.0'],
  [/\bartistic license (?:version )?2 0\b/g, 'Artistic-2.0'],
  [/\bzlib license\b/g, 'Zlib'],
  [/\b(?:[al]?gpl|general public license|bsd|mpl|mozilla public license|apache license|creative commons)\b/g, VAGUE],
];

/** Matches wording that puts code under a licence, as opposed to only mentioning the licence. */
const GRANT =
  /\b(?:under|subject to the terms|governed by|uses (?:an?|the)|licen[cs]ed (?:as|with)|(?:mit|isc) licensed|^ ?license)\b/;
const DENIAL =
  /\b(?:not|no longer|never|previously|formerly|was|were) (?:\w+ ){0,2}(?:licensed|released|distributed|available) /;
const TITLE_WORDS = /\b(?:the|licen[cs]e|licensed|version|gnu|\d+)\b/g;

/** The ids of the licences that a sentence names. */
export function licensesNamed(sentence: string): string[] {
  return splitNames(plainWords(sentence)).ids;
}

/** The licences that a sentence puts something under, as in "Widget is released under the MIT license". */
export function licensesGranted(sentence: string): string[] {
  const tagged = tagsIn(sentence).flatMap((tag) => parseExpression(tag) ?? []);
  if (tagged.length > 0) return distinct(tagged.flatMap(idsIn));
  const words = plainWords(sentence);
  return GRANT.test(words) && !DENIAL.test(words) ? splitNames(words).ids : [];
}

/** The licence that a line names, if the line is only that name, such as "The MIT License (MIT)". */
export function licenseInTitle(line: string): string | undefined {
  const { ids, rest } = splitNames(plainWords(line));
  return ids.length === 1 && rest.replace(TITLE_WORDS, '').trim() === '' ? ids[0] : undefined;
}

/** Deletes the names of licences from lower-case words. */
export function withoutLicenseNames(words: string): string {
  return splitNames(words).rest;
}

function splitNames(words: string): { ids: string[]; rest: string } {
  const ids: string[] = [];
  let rest = words;
  for (const [pattern, id] of NAMES) {
    // `matchAll` copies its pattern, which takes longer than to find that a line has no such name.
    if (rest.search(pattern) === -1) continue;
    for (const [, ...groups] of rest.matchAll(pattern))
      ids.push(typeof id === 'string' ? id : id(...groups.map((group) => group ?? '')));
    rest = rest.replace(pattern, ' ');
  }
  return { ids: distinct(ids), rest };
}

/** The expressions of a text's `SPDX-License-Identifier` tags, as written. */
export function tagsIn(text: string): string[] {
  return Array.from(text.matchAll(/SPDX-License-Identifier:[ \t]*([\w.+() -]+)/gi), ([, tag = '']) =>
    tag.replace(/[ -]+$/, ''),
  );
}
