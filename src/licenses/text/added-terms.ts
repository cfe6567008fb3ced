import type { Alignment, Difference } from './align.ts';
import { licensesNamed } from './notices.ts';
import { isCopyrightLine, type Sentence } from './sentences.ts';
import type { StandardText } from './standard-texts.ts';
import { plainWords, type Words, wordsOf } from './words.ts';

/** Words that a licence file adds to the standard text of its licence. */
export interface AddedTerms {
  text: string;
  /** The words forbid or demand something, or call the licence modified. Other added words may be harmless. */
  isRestrictive: boolean;
}

const RESTRICTION = new RegExp(
  `\\b(?:${[
    'must|shall|cannot|(?:may|can|should|will|does|do) (?:not(?! edit)|never|only)|(?:don|can|doesn) t(?! have| need)',
    'prohibit\\w*|forbid\\w*|disallow\\w*|restrict(?:ed|s)|barred|banned|revoked|expires?|needs? (?:a|an|to)|(?:must|to) pay|costs',
    'not (?:be )?(?:allowed|permitted|authori[sz]ed|licensed|granted|used|for|free)',
    '(?:is|are) (?:required|obliged)|(?<!contributor )you (?:agree|need|have to|owe)',
    'on (?:the )?condition|provided that|(?:additional|further) (?:conditions?|restrictions?|terms|clauses?)',
    'non ?commercial\\w*|(?:use|uses|purposes?) only|only (?:for|in|by|if|with)|solely|commons clause|proprietary',
    'no (?:\\w+ ){0,3}(?:use|rights?|redistribution|permission)',
  ].join('|')})\\b`,
);

/** Words that can reverse a licence's sentence when one of them is inserted into it. */
const LIMITING_WORD =
  /^(?:not|no|non|never|only|except|excluding|unless|solely|noncommercial|commercial|personal|academic)$/;
/** A copy that leaves out one of these words grants less than the licence does. */
const GRANTED_RIGHT = /^(?:sell|modify|distribute|commercial)$/;
/** The words of a template that a project replaces with its own name. */
const HOLDER_WORD = /^(?:copyright|holders?|owners?|authors?|contributors|names?|organization|isc|regents|python)$/;
/** The words of prose that tells who made a project, or where its licence is to be found. */
const ABOUT_LICENSING =
  /\b(?:licensed|licenses? (?:files?|texts?|follows|below|above|applies|information|for|of|in|is|are)|(?:following|either|each|own|these|those|both|respective|their|same) licenses?|copyright\w*|contribut\w*|authors?|written|developed|created|maintained|trademarks?|public domain|open source|see|thanks|(?:laid|set) out below|following conditions|rights reserved|sample code)\b/;
/** "Modified BSD" is the usual name of BSD-3-Clause, and no warning sign. */
const MODIFIED_TITLE =
  /\b(?:(?:modified|amended|customi[sz]ed|custom|restricted) (?:version of )?(?:the )?(?:mit|isc|apache|mpl|[al]?gpl|zlib)|(?:mit|isc|apache|bsd)(?: license)?(?: [\d ]+)? (?:modified|with (?:\w+ )?(?:restrictions?|modifications?|amendments?)))\b/;

/** An addition shorter than this is taken for a name or a rewording, unless it has a restriction. */
const MIN_ADDED_WORDS = 8;
/** A sentence is a licence's standard notice if that licence's text has this share of its phrases. */
const STANDARD_SHARE = 0.6;

/** Returns the terms that a file adds inside a licence's text, and any granted right that it leaves out. */
export function termsAddedInside(text: string, words: Words, { differences }: Alignment): AddedTerms[] {
  return differences.flatMap((difference) => {
    const kept = words.list.slice(difference.start, difference.end);
    const dropped = difference.replaced.find((word) => GRANTED_RIGHT.test(word) && !kept.includes(word));
    if (dropped && difference.isInTerms && kept.length === 0)
      return { text: `[${dropped} is left out]`, isRestrictive: true };
    if (kept.length === 0) return [];
    const added = text.slice(words.starts[difference.start], words.ends[difference.end - 1]).replace(/\s+/g, ' ');
    if (isRequest(plainWords(added))) return [];
    const newWords = kept.filter((word) => isNew(word, difference));
    const restriction = RESTRICTION.exec(plainWords(added))?.[0].split(' ');
    const isRestrictive =
      restriction?.every((word) => word.length === 1 || newWords.includes(word)) ||
      (difference.isInTerms && newWords.some((word) => LIMITING_WORD.test(word)));
    return isRestrictive || isNewClause(added, newWords, difference) ? { text: added, isRestrictive } : [];
  });
}

function isNew(word: string, { replaced, before }: Difference): boolean {
  // "The names may not be used" only rewords "Neither the name nor the names may be used".
  if (word === 'not' && [...before, ...replaced].includes('nor')) return false;
  // "Non infringement" only splits a word.
  return !replaced.some((other) => other === word || (word === 'non' && other.startsWith(word)));
}

function isNewClause(added: string, newWords: string[], { replaced, isInTerms }: Difference): boolean {
  const replacesHolder = replaced.some((word) => HOLDER_WORD.test(word));
  const length = replacesHolder ? proseLength(added) : newWords.length;
  return isInTerms && length - replaced.length >= MIN_ADDED_WORDS;
}

/**
 * Returns the terms that a sentence before or after a licence's text adds. A sentence that quotes one of the `standard`
 * texts adds none.
 */
export function termsAddedBeside(sentence: Sentence, standard: StandardText[]): AddedTerms[] {
  const { text, words } = sentence;
  if (isRequest(words)) return [];
  const isRestrictive = RESTRICTION.test(words) || MODIFIED_TITLE.test(words);
  const isOtherProse =
    proseLength(text) >= MIN_ADDED_WORDS && !isCopyrightLine(sentence) && !isAboutLicensing(sentence);
  return (isRestrictive || isOtherProse) && !isStandardNotice(text, standard) ? [{ text, isRestrictive }] : [];
}

/** A polite request binds nobody, unless it asks people not to do something. */
function isRequest(words: string): boolean {
  return (
    /\b(?:kindly|please(?! do not| don t| note)|appreciated?|encouraged?)\b/.test(words) &&
    !/\b(?:must|shall)\b/.test(words)
  );
}

function isAboutLicensing({ text, words }: Sentence): boolean {
  return (
    !/\b(?:special|additional) (?:exception|permission)/.test(words) &&
    (ABOUT_LICENSING.test(words) || licensesNamed(text).length > 0)
  );
}

function isStandardNotice(text: string, standard: StandardText[]): boolean {
  const { triples } = wordsOf(text);
  const known = triples.filter((triple) => standard.some(({ places }) => places.has(triple)));
  return triples.length > 0 && known.length >= STANDARD_SHARE * triples.length;
}

/** Counts the words that are not capitalised, so that names and addresses add nothing. Text in capitals is prose too. */
function proseLength(text: string): number {
  return text.match(/(?<!\S)(?:\p{Ll}{2,}|\p{Lu}{2,})(?=[\s,.:;!]|$)|[\p{Lo}]{2}/gu)?.length ?? 0;
}
