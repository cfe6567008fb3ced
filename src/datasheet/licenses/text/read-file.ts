import { distinct } from '../../../dataset/text/order.ts';
import { addsToBundledPart, restrictingUrls, termsAddedInside } from './added-terms.ts';
import { type Alignment, align } from './align.ts';
import { bestCopies, findFullTexts, MIN_COVERAGE } from './full-texts.ts';
import { contextOf, isHarmless } from './harmless.ts';
import { licenseInTitle, licensesGranted, licensesNamed, VAGUE } from './notices.ts';
import { ownPart, type Section } from './own-part.ts';
import { isAboutBundledCode, offersChoice, type Sentence, sentencesOf } from './sentences.ts';
import type { StandardTexts } from './standard-texts.ts';
import { stricterTermsIn } from './stricter-terms.ts';
import { USUAL_NOTICES } from './usual-notices.ts';
import { type Words, wordsOf } from './words.ts';

/** What one licence file says. Licences are given by the id of their text, so without `-only` or `-or-later`. */
export interface LicenseFileSummary {
  /** The licences that the file puts the project itself under. */
  own: string[];
  /** The licences of bundled code, further down the file. */
  bundled: string[];
  /** The licences whose full text the file holds. Any other is only named in a notice. */
  fullTexts: string[];
  /** The sentences about the project itself that stand outside a full text. */
  sentences: Sentence[];
  /** The words that are neither a standard text nor of a harmless form, and the words that a text leaves out. */
  addedTerms: string[];
  /** The stricter licences and usual restrictions that any part of the file mentions. */
  stricterTerms: string[];
  /** Whether one of the project's own full texts fits this licence as well, since SPDX has several ids for some texts. */
  alsoFits(id: string): boolean;
}

/** Python's file is its history, then the PSF licence, then the licences of old versions. Projects call it PSF-2.0. */
const PYTHON = ['Python-2.0', 'Python-2.0.1'];
/** Two standard texts whose scores differ by no more than this are one licence under two ids. */
const SAME_FIT = 4;
/** The licences whose appendix has a notice that projects put at the top of their files. */
const WITH_NOTICE = ['Apache-2.0', 'GPL-2.0', 'GPL-3.0', 'LGPL-2.1', 'MPL-2.0'];

/** The words that name a family of licences, and the ids of that family. */
const STRICTER_FAMILIES: [RegExp, RegExp][] = [
  [/\b[al]?gpl(?! compatible)|general public license/, /GPL/],
  [/\bmpl|mozilla public license/, /^MPL/],
  [/\bepl|eclipse public license/, /^EPL/],
  [/\bcc by\b|creative commons/, /^CC/],
];

/** Works out what a licence file says. If `only` is given, the file is compared with that licence alone. */
export function readLicenseFile(text: string, standardTexts: StandardTexts, only?: string): LicenseFileSummary {
  const words = wordsOf(text);
  const fullTexts =
    only === undefined ? findFullTexts(words, standardTexts) : bestCopies(words, [standardTexts.get(only)]);
  const sections = sectionsOf(text, words, fullTexts);
  const isPython = PYTHON.includes(fullTexts[0]?.spdxText.id ?? '');
  const { sentences, ownTexts } = isPython
    ? { sentences: beforeHistory(sections), ownTexts: fullTexts.slice(0, 1) }
    : ownPart(sections);

  const idOf = ({ spdxText: { id } }: Alignment): string => (PYTHON.includes(id) ? 'PSF-2.0' : id);
  const all = sections.flatMap((section) => section.sentences);
  const standard = distinct([...WITH_NOTICE, ...fullTexts.map(({ spdxText }) => spdxText.id)]);
  const notices = (): string[] => [...standard.map((id) => standardTexts.get(id).outsideTerms), USUAL_NOTICES];
  const context = contextOf(all, notices, (word) => standardTexts.hasWord(word));
  const unknown = sentences.filter((sentence) => !isHarmless(sentence, context));
  const named = ownNotices(sections, sentences, ownTexts);
  // A file with no terms may have only a title, such as "MIT License", and a copyright line.
  const isTitleAlone = ownTexts.length + named.length + unknown.length === 0;
  const titles = isTitleAlone ? sentences.flatMap((sentence) => licenseInTitle(sentence.text) ?? []) : [];
  const own = distinct([...ownTexts.map(idOf), ...named, ...titles]);
  const stricter = sentences.filter((sentence) => namesStricterLicense(sentence, own));
  const lastSection = all.length - (sections.at(-1)?.sentences.length ?? 0);
  const lastLicense = all.findLastIndex(
    (sentence, index) => index < lastSection || licensesGranted(sentence.text).length > 0,
  );
  const inBundledPart = all.filter(
    (sentence, index) => index >= sentences.length && addsToBundledPart(sentence, index <= lastLicense, context),
  );
  const urls = restrictingUrls(text).filter(
    (url) => !standard.some((id) => standardTexts.standardText(id)?.includes(url)),
  );
  const granted = all.flatMap((each) => licensesGranted(each.text));
  return {
    own,
    bundled: distinct([...fullTexts.map(idOf), ...granted]).filter((id) => id !== VAGUE && !own.includes(id)),
    fullTexts: distinct(fullTexts.map(idOf)),
    sentences,
    addedTerms: [
      ...new Set([...unknown, ...stricter, ...inBundledPart].map((sentence) => sentence.text)),
      ...ownTexts.flatMap((fullText) => termsAddedInside(text, words, fullText, context)),
      ...urls,
    ],
    stricterTerms: stricterTermsIn(text),
    alsoFits: (id) =>
      (isPython && PYTHON.includes(id)) ||
      ownTexts.some(({ start, end, score }) =>
        align(wordsOf(text), standardTexts.get(id), MIN_COVERAGE, [start, end]).some(
          (other) => other.score >= score - SAME_FIT,
        ),
      ),
  };
}

function beforeHistory([{ sentences } = { sentences: [] }]: Section[]): Sentence[] {
  const history = sentences.findIndex(({ words }) => words.includes('history of the software'));
  return history === -1 ? sentences : sentences.slice(0, history);
}

/** Whether a sentence names a copyleft or Creative Commons licence that the file does not put the project under. */
function namesStricterLicense({ words }: Sentence, own: string[]): boolean {
  return STRICTER_FAMILIES.some(
    ([name, id]) => name.test(words) && !own.some((each) => each === VAGUE || id.test(each)),
  );
}

function sectionsOf(text: string, { starts, ends }: Words, fullTexts: Alignment[]): Section[] {
  return [...fullTexts, undefined].map((fullText, index) => {
    const before = fullTexts[index - 1];
    const prose = text.slice(before ? ends[before.end - 1] : 0, fullText ? starts[fullText.start] : undefined);
    return { sentences: sentencesOf(prose, index === 0), fullText };
  });
}

/** The licences that the project's own sentences put it under. */
function ownNotices(sections: Section[], sentences: Sentence[], ownTexts: Alignment[]): string[] {
  const opening = sentences.slice(0, sections[0]?.sentences.length);
  // After a full text, only a choice or a sentence about "all the remaining files" gives the project a further licence.
  const remainder = sentences.findIndex(({ words }) => /\b(remaining|rest of|all other|everything else)\b/.test(words));
  const isAboutProject = (index: number): boolean => index < opening.length || (remainder !== -1 && index >= remainder);
  const notices = sentences.filter(
    (sentence, index) => offersChoice(sentence) || (isAboutProject(index) && !isAboutBundledCode(sentence)),
  );
  const granted = notices.flatMap((sentence) =>
    (offersChoice(sentence) ? licensesNamed : licensesGranted)(sentence.text),
  );
  if (ownTexts.length === 0) return granted;
  // Where a notice and the full text after it name one licence differently, the text is right.
  const isOnlyNotice = distinct(granted).length === 1 && !notices.some(offersChoice);
  const isSameFamily = (id: string): boolean => ownTexts.some(({ spdxText }) => familyOf(spdxText.id) === familyOf(id));
  return granted.filter((id) => id !== VAGUE && !(isOnlyNotice && isSameFamily(id)));
}

function familyOf(id: string): string {
  return /^(MIT|ISC|BSD|0BSD|X11)/.test(id) ? 'short and permissive' : id;
}
