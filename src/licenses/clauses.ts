/**
 * The clauses that tell a licence from its near neighbours, which share most of its words. They are
 * counted, not just found, because a file may hold two licences of one family.
 */

const count = (words: string, clause: RegExp): number => words.match(clause)?.length ?? 0;

const bsd = (words: string): number => count(words, /redistributions? in binary form must/g);
const noEndorsement = (words: string): number => count(words, /to (endorse or promote|promote or endorse)/g);
const advertising = (words: string): number => count(words, /all advertising materials mentioning/g);

const mit = (words: string): number => count(words, /permission is hereby granted free of charge to any person/g);
const keepNotice = (words: string): number => count(words, /permission notice (\w+ ){0,6}(shall|must) be included/g);
const notEvil = (words: string): number => count(words, /good not evil/g);

const isc = (words: string): number => count(words, /for any purpose with or without fee is hereby granted/g);
const noticeAppears = (words: string): number => count(words, /with or without fee is hereby granted provided that/g);

const titled = (title: RegExp) => (words: string) => title.test(words);

export const TELLING_CLAUSE: Record<string, (words: string) => boolean> = {
  'BSD-2-Clause': (words) => bsd(words) > noEndorsement(words),
  'BSD-3-Clause': (words) => noEndorsement(words) > advertising(words),
  'BSD-4-Clause': (words) => advertising(words) > 0,
  MIT: (words) => keepNotice(words) > notEvil(words),
  'MIT-0': (words) => mit(words) > keepNotice(words),
  JSON: (words) => notEvil(words) > 0,
  ISC: (words) => noticeAppears(words) > 0,
  '0BSD': (words) => isc(words) > noticeAppears(words),
  'Apache-2.0': (words) => !/educational community license/.test(words),
  'GPL-2.0': titled(/gnu general public license version 2 june 1991/),
  'GPL-3.0': titled(/gnu general public license version 3 29 june 2007/),
  'LGPL-2.0': titled(/gnu library general public license version 2 june 1991/),
  'LGPL-2.1': titled(/gnu lesser general public license version 2 1 february 1999/),
  'AGPL-3.0': titled(/gnu affero general public license version 3 19 november 2007/),
  'SSPL-1.0': titled(/server side public license/),
  'CC-BY-4.0': titled(/creative commons attribution 4 0 international public license/),
  'CC-BY-SA-4.0': titled(/creative commons attribution sharealike 4 0 international public license/),
  'CC-BY-NC-4.0': titled(/creative commons attribution noncommercial 4 0 international public license/),
  'CC-BY-ND-4.0': titled(/creative commons attribution noderivatives 4 0 international public license/),
  'CC-BY-NC-SA-4.0': titled(/creative commons attribution noncommercial sharealike 4 0 international public license/),
  'CC-BY-NC-ND-4.0': titled(
    /creative commons attribution noncommercial noderivatives 4 0 international public license/,
  ),
};

/** Terms that restrict more than a permissive licence does. One of them in a licence file is worth a look. */
export const STRICTER_TERMS: Record<string, RegExp> = {
  // Python's own licence mentions the GPL only in a clause about its history.
  'the GPL':
    /(?<!previously distributed under the )gnu (lesser |library |affero )?(general public license|[al]?gpl)|\b[al]?gpl ?v?[23]\b/,
  'the MPL': /mozilla public license|\bmpl ?v?[12]\b/,
  'a Creative Commons licence': /creative ?commons|\bcc by\b/,
  'the Commons Clause': /\bcommons clause\b/,
  'a restriction on use':
    /\bnon ?commercial (use|purposes?) only|\bfor non ?commercial|\b(may|shall|must) not be used (for|in|by|to(?! endorse| promote))\b(?! advertising)|\bproprietary (no|and confidential)|\bno redistribution\b|\b(military|nuclear) facility|no express or implied licenses to any party s patent/,
};
