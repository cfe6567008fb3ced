// Finds the words of a licence file that are neither a licence's standard text nor of a form known to be harmless.

import type { Alignment, WordDifference } from './align.ts';
import { contextOf, type HarmlessContext, isHarmless, isStandardNotice } from './harmless.ts';
import { ADDRESS, isHolderList, OTHER_SCRIPT } from './holders.ts';
import { hasLimitingWord, statesRestriction } from './limiting-words.ts';
import { licensesNamed } from './notices.ts';
import { isAboutBundledCode, type Sentence, sentencesOf } from './sentences.ts';
import { USUAL_NOTICES } from './usual-notices.ts';
import { isSameWord, type Words, wordsOf } from './words.ts';

/** The words of a standard text that a project replaces with its own name. */
const HOLDER_WORD =
  /^(?:copyright|holders?|owners?|authors?|contributors?|names?|organization|isc|regents|university|python|psf|consortium|year|yyyy)$/;
/** The words that copies of a licence add, leave out or exchange without changing its meaning. */
const VARIABLE_WORD =
  /^(?:the|an|this|that|these|of|and|or|its|his|their|is|are|be|hereby|above|following|software|materials?|library|program|project|code|licenses?|notices?)$/;
/** Words that a copy may also leave out, and phrases that it may add. */
const OPTIONAL_WORD = /^(?:neither|nor|any|other|all|rights|reserved)$/;
const OPTIONAL_PHRASE =
  /including the next paragraph|all rights reserved|(?:of the software as well as|and(?: its| associated)?) documentation/g;

/** Limiting words as they occur, harmlessly, where a file introduces bundled code or lists Python's releases. */
const USUAL_IN_INTRODUCTION =
  /\b(?:uses|(?:separate|additional|modified) (?=copyright|licen|bsd|version|from)|your use of the source code|recommend you read|makes? use of|(?:CNRI|PSF|BeOpen\.com) no\b|non-profit organi)/gi;

/** Returns the words that a file adds inside a licence's text, and those that it leaves out. */
export function termsAddedInside(
  text: string,
  words: Words,
  { differences }: Alignment,
  context: HarmlessContext,
): string[] {
  return differences.flatMap((difference) => {
    const { start, end, replaced, isInTerms } = difference;
    const kept = words.list.slice(start, end);
    const added = kept.length > 0 ? text.slice(words.starts[start], words.ends[end - 1]) : '';
    // One text may join or split a word, as in "non-infringement".
    if (kept.join('') === replaced.join('')) return [];
    if (!isHarmlessInsertion(added, difference, context)) return added.replace(/\s+/g, ' ');
    const dropped = replaced.filter(
      (word) => !isVariable(word) && !OPTIONAL_WORD.test(word) && !kept.some((other) => isSameWord(word, other)),
    );
    return isInTerms && !difference.isInDisclaimer && dropped.length > 0 ? `[${dropped.join(' ')} is left out]` : [];
  });
}

function isHarmlessInsertion(added: string, difference: WordDifference, context: HarmlessContext): boolean {
  const { replaced, before, isInTerms } = difference;
  const around = [...before, ...replaced];
  const isKnown = (word: string): boolean =>
    isVariable(word) ||
    replaced.some((other) => isSameWord(word, other)) ||
    // "The names may not be used" only rewords "Neither the name nor the names may be used".
    (word === 'not' && around.includes('nor'));
  const isReworded = (part: string): boolean =>
    wordsOf(wordsOf(part).list.join(' ').replace(OPTIONAL_PHRASE, '')).list.every(isKnown);
  if (isReworded(added)) return true;
  // Outside the terms, whatever is replaced is an example's name. A name that replaces nothing must be the holder's.
  const name = added.replace(/\p{L}+/gu, (word) => (isKnown(word.toLowerCase()) ? ' ' : word)).replace(/\s+/g, ' ');
  const replacesName = replaced.some((word) => !isInTerms || HOLDER_WORD.test(word));
  const isHolders = (word: string): boolean => context.names.has(word);
  const isHoldersName =
    /\s/.test(added) && context.copyrightLines.some((line) => line.includes(added.replace(/\s+/g, ' ')));
  const isNamed = replacesName
    ? isHolderList(added.search(ADDRESS) >= 0 ? added : name, context.isOrdinary) || isHoldersName
    : before.slice(-3).some((word) => HOLDER_WORD.test(word)) && wordsOf(name).list.every(isHolders);
  if (isNamed) return true;
  if (!isInTerms) return sentencesOf(added).every((sentence) => isHarmless(sentence, context));
  const isUsualNotice = (part: string): boolean =>
    isStandardNotice(
      part,
      contextOf([], () => [USUAL_NOTICES], context.isOrdinary),
    );
  return added.split(/\n\s*\n/).every((paragraph) => isReworded(paragraph) || isUsualNotice(paragraph));
}

function isVariable(word: string): boolean {
  return VARIABLE_WORD.test(word) || HOLDER_WORD.test(word);
}

/**
 * Whether a sentence in the part of a file on bundled code adds terms. That part names libraries in free prose. So a
 * sentence that leads up to a library's licence, or names it, passes unless it limits something or cannot be read.
 */
export function addsToBundledPart(sentence: Sentence, precedesLicense: boolean, context: HarmlessContext): boolean {
  const isIntroduction = precedesLicense || (isAboutBundledCode(sentence) && licensesNamed(sentence.text).length > 0);
  const prose = sentence.text.replace(USUAL_IN_INTRODUCTION, ' ').replace(ADDRESS, ' ');
  const isReadable = isIntroduction && !hasLimitingWord(prose) && !OTHER_SCRIPT.test(prose.replace(/ By: .*/, ''));
  return !isReadable && !isHarmless(sentence, context);
}

/**
 * Returns the URLs in a file whose path reads as a restriction. One that has a paragraph to itself is refused for any
 * limiting word. Elsewhere such a word is more often part of a project's name.
 */
export function restrictingUrls(text: string): string[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) =>
    Array.from(paragraph.matchAll(/https?:\/\/[\w.-]+([\w.~:/?#@!$&*+=%-]*)/g)).flatMap(([url, path = '']) => {
      const isAlone = !/\p{L}/u.test(paragraph.replace(url, ''));
      return statesRestriction(path) || (isAlone && hasLimitingWord(path)) ? url : [];
    }),
  );
}
