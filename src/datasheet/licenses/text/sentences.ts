import { ADDRESS } from './holders.ts';
import { plainWords } from './words.ts';

/** A sentence, a title or a copyright line that stands outside a licence's full text. */
export interface Sentence {
  /** The sentence as the file has it, joined into one line. */
  text: string;
  /** The sentence after `plainWords`, without URLs and email addresses. */
  words: string;
  /** The sentence with the file's own line breaks. */
  lines: string[];
  /** Whether the sentence stands where a title does: it starts a paragraph, below nothing but copyright lines. */
  mayBeTitle: boolean;
}

const DECORATION = /^[\s#*>/;+=|_~.-]+|(?<![\s#*_|=~-])[\s#*_|=~-]+$/g;
const COPYRIGHT_LINE = /^(?:portions )?(?:copyright\b(?! (?:notice|holder|owner|and|law))|©|\(c\) )/i;
/** A full stop after a single letter is an initial's, as in "J. Doe" and "v. 2.0". */
const SENTENCE_END =
  /(?<=\S\S[.!?])(?<!\b(?:Dr|Mr|Ms|Prof|St|Co|Copr|[A-Z]\.[A-Z])\.)\s+(?=\P{Ll})|;(?<!^Copyright.{0,300})\s+/u;

export function sentencesOf(prose: string, startsFile = false): Sentence[] {
  const paragraphs = [''];
  // A URL belongs to the sentence that announces it.
  for (const raw of prose.replace(/:\s+(?=<?https?:)/g, ': ').split('\n')) {
    const line = raw.replace(DECORATION, '').replace(/\s+/g, ' ');
    if (line === '' || COPYRIGHT_LINE.test(line) || line.startsWith('SPDX-')) paragraphs.push('');
    paragraphs[paragraphs.length - 1] += `\n${line}`;
  }
  const sentences: Sentence[] = [];
  for (const paragraph of paragraphs) {
    const parts = paragraph
      .trim()
      .split(SENTENCE_END)
      .filter((wrapped) => /[\p{L}\p{Emoji_Presentation}]|\uFFFD{2}/u.test(wrapped));
    for (const [index, wrapped] of parts.entries()) {
      const text = wrapped.replaceAll('\n', ' ');
      sentences.push({
        text,
        words: plainWords(text.replace(ADDRESS, ' ')).trim(),
        lines: wrapped.split('\n'),
        mayBeTitle: startsFile && index === 0 && sentences.every(isCopyrightLine),
      });
    }
  }
  return sentences;
}

export function isCopyrightLine({ text }: Sentence): boolean {
  return COPYRIGHT_LINE.test(text);
}

const THIRD_PARTY = new RegExp(
  `\\b(?:${[
    '(?:third|3rd) ?party|(?:by|from|of) (?:third|3rd) ?parties',
    'bundle[sd]?|vendor(?:ed|s)?|incorporate[sd]|dependencies|subcomponents?|externally',
    '(?:derived|taken|adapted|copied|borrowed|ported|forked|sourced|originating|originates?|code|comes?) from(?! this| it\\b| the software)',
    'based (?:up)?on(?! this| it\\b| the software)|inspired by|fork of|as a contributor|relies on',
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
