import { plainWords } from './words.ts';

/** A sentence, a title or a copyright line that stands outside a licence's full text. */
export interface Sentence {
  /** The sentence as the file has it, joined into one line. */
  text: string;
  /** The sentence after `plainWords`, without URLs and email addresses. */
  words: string;
}

const DECORATION = /^[\s#*>/;+=|_~.-]+|[\s#*_|=~-]+$/g;
const COPYRIGHT_LINE = /^(?:portions )?(?:copyright\b(?! (?:notice|holder|owner|and|law))|©|\(c\) )/i;
/** A full stop after a single letter is an initial's, as in "J. Doe" and "v. 2.0". */
const SENTENCE_END = /(?<=\S\S[.!?])\s+(?=\P{Ll})|;\s+/u;

export function sentencesOf(prose: string): Sentence[] {
  const paragraphs = [''];
  for (const raw of prose.split('\n')) {
    const line = raw.slice(0, 5000).replace(DECORATION, '');
    if (line === '' || COPYRIGHT_LINE.test(line) || line.startsWith('SPDX-')) paragraphs.push('');
    paragraphs[paragraphs.length - 1] += ` ${line}`;
  }
  return paragraphs
    .flatMap((paragraph) => paragraph.replace(/\s+/g, ' ').trim().split(SENTENCE_END))
    .map((text) => ({ text, words: plainWords(text.replace(/\S*(?:@|:\/\/|www\.)\S*/g, ' ')).trim() }))
    .filter(({ text }) => /\p{L}/u.test(text));
}

export function isCopyrightLine({ text }: Sentence): boolean {
  return COPYRIGHT_LINE.test(text);
}

const THIRD_PARTY = new RegExp(
  `\\b(?:${[
    '(?:third|3rd) ?part(?:y|ies)',
    'bundle[sd]?|vendor(?:ed|s)?|incorporate[sd]|dependencies|subcomponents?|externally',
    '(?:derived|taken|adapted|copied|borrowed|ported|forked|sourced|originating|originates?|code|comes?) from',
    'based (?:up)?on|inspired by|fork of|as a contributor|relies on',
    '(?:includes?|contains?|uses|ships|embeds) (?:\\w+ ){0,6}(?:code|software|cop(?:y|ies)|parts?|portions?|librar(?:y|ies)|components?|files|works?|versions?)',
    'included (?:in|with)',
    '(?:portions?|parts?|some|certain) (?:of|files|code|are|is|components?)',
    'following (?:files?|librar(?:y|ies)|components?|packages?|modules?|projects?)',
    'original (?:license|code|work|project)',
  ].join('|')})\\b`,
);

/** Whether a sentence is about code that the project took from others. */
export function isAboutBundledCode({ words }: Sentence): boolean {
  return THIRD_PARTY.test(words);
}

const CHOICE =
  /\b(?:dual(?:ly)? ?licen|(?:tri|triple|multi) licen|either(?! (?:version|express|of their))\b|your (?:own )?(?:choice|option(?! any later)|discretion)|alternatively|(?:may|can) choose|one of (?:the )?(?:following|these|two) licenses)/;

/** Whether a sentence lets the user choose between licences. */
export function offersChoice({ words }: Sentence): boolean {
  return CHOICE.test(words);
}
