// Finds where a licence file turns from the project's own licence to those of the code that it bundles.
import type { Alignment } from './align.ts';
import { hasLimitingWord } from './limiting-words.ts';
import { licensesGranted, licensesNamed, VAGUE } from './notices.ts';
import { isAboutBundledCode, isCopyrightLine, offersChoice, type Sentence } from './sentences.ts';

/** The sentences that lead up to a full text, or that end the file. */
export interface Section {
  sentences: Sentence[];
  fullText?: Alignment;
}

/** What the project's own sentences have said so far. */
interface SaidSoFar {
  holders: Set<string>;
  licenses: Set<string>;
  hasChoice: boolean;
}

/** Returns the sentences and full texts that are about the project itself: those before the part on bundled code. */
export function ownPart(sections: Section[]): { sentences: Sentence[]; ownTexts: Alignment[] } {
  const ownSentences: Sentence[][] = [];
  const ownTexts: Alignment[] = [];
  const context: SaidSoFar = { holders: new Set(), licenses: new Set(), hasChoice: false };
  for (const { sentences, fullText } of sections) {
    const bundledStart =
      ownTexts.length === 0
        ? bundledStartBeforeFirstText(sentences, fullText)
        : bundledStartAfterText(sentences, fullText, context);
    ownSentences.push(sentences.slice(0, bundledStart));
    if (bundledStart !== undefined || !fullText) break;
    ownTexts.push(fullText);
    for (const sentence of sentences) {
      if (isCopyrightLine(sentence)) context.holders.add(holderOf(sentence));
      for (const id of licensesNamed(sentence.text)) context.licenses.add(id);
      context.hasChoice ||= offersChoice(sentence);
    }
  }
  return { sentences: ownSentences.flat(), ownTexts };
}

/**
 * Returns the index of the sentence at which the part on bundled code starts, or undefined if that is not before the
 * first full text. That text is normally the project's own, even after "except for third-party code". It is bundled
 * code's only if the file has already given the project another licence or terms of its own, or is a list of other
 * people's licences.
 */
function bundledStartBeforeFirstText(sentences: Sentence[], fullText: Alignment | undefined): number | undefined {
  const bundledStart = sentences.findIndex(
    (sentence) => isAboutBundledCode(sentence) && !/\b(except|unless|other than)\b/.test(sentence.words),
  );
  if (bundledStart === -1) return undefined;
  const granted = sentences.slice(0, bundledStart).flatMap(({ text }) => licensesGranted(text));
  if (granted.includes(fullText?.spdxText.id ?? '')) return undefined;
  // A vague name, such as "the BSD license", may well be that of the text that follows.
  const hasOtherLicense = granted.some(
    (id) => id !== VAGUE || !/BSD|GPL|Apache|MPL|CC/.test(fullText?.spdxText.id ?? 'BSD'),
  );
  const hasOwnTerms = sentences.slice(0, bundledStart).some(isRestriction);
  const isList = bundledStart <= 1 && /\b(third|3rd) ?party\b/.test(sentences[bundledStart]?.words ?? '');
  return hasOtherLicense || hasOwnTerms || isList ? bundledStart : undefined;
}

/**
 * Returns the index of the sentence at which the part on bundled code starts, in a section after the project's own
 * text, or undefined if it does not start here. A further licence is bundled code's if a sentence says so. Unless the
 * project has announced that licence or offers a choice, another holder or a heading that names a file or library also
 * marks it as bundled code's.
 */
function bundledStartAfterText(
  sentences: Sentence[],
  fullText: Alignment | undefined,
  context: SaidSoFar,
): number | undefined {
  // "You must not pass it to a third party" is a term, and not the start of a list.
  const bundledStart = sentences.findIndex((sentence) => isAboutBundledCode(sentence) && !isRestriction(sentence));
  if (bundledStart !== -1) return bundledStart;
  if (!fullText || context.licenses.has(fullText.spdxText.id) || context.hasChoice || sentences.some(offersChoice))
    return undefined;
  const isForeign = (sentence: Sentence): boolean =>
    isCopyrightLine(sentence) ? !context.holders.has(holderOf(sentence)) : namesComponent(sentence);
  const foreignStart = sentences.findIndex(isForeign);
  return foreignStart === -1 ? undefined : foreignStart;
}

function isRestriction({ words }: Sentence): boolean {
  return hasLimitingWord(words.replace(/\b(uses|separate|additional|modified)\b/g, ''));
}

function holderOf({ words }: Sentence): string {
  return words.replace(/\b(copyright|c|\d+|present|all rights reserved)\b| /g, '');
}

/** Whether a sentence names a file or a library, as "For lib/foo.js:" does, or a heading that is only a name. */
function namesComponent({ text, words }: Sentence): boolean {
  if (/\w\/|\w\.[a-z]{1,4}\b/.test(text) && /\b(for|files?|in)\b/.test(words)) return true;
  const isAboutProject = /\b(licenses?|version|reserved|code|software|docs|documentation|data|and|or)\b/.test(words);
  return /^\w+( \w+){0,2}$/.test(words) && !/[.!]$/.test(text) && !isAboutProject && licensesNamed(text).length === 0;
}
