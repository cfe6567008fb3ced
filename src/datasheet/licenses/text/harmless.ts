// The forms that a sentence outside a licence's standard text may have. A sentence of any other form adds terms.

import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import {
  ADDRESS,
  COPYRIGHT_MARK,
  type IsOrdinary,
  isCopyrightHolderList,
  isHolderList,
  ORGANISATION,
  OTHER_SCRIPT,
  RIGHTS_RESERVED,
} from './holders.ts';
import { hasLimitingWord } from './limiting-words.ts';
import { licensesNamed, withoutLicenseNames } from './notices.ts';
import { type Sentence, sentencesOf } from './sentences.ts';

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** The words of titles, and of sentences that say who made a work or where its licence is. None can limit a right. */
const PLAIN_WORDS =
  wordSet(`a an the this these that which it its their our we is are be been has have can of to in into
  on at by from with as and or also all each both either one two
  license licenses text texts copy copies file files notice notices statement version versions v identifier spdx
  software code source program library package module project product work works repository distribution directory folder root top level
  copyright copyrights author authors contributor contributors contribution contributions holder holders individuals people
  written created made maintained developed contributed listed list included provided found find obtain read reproduced
  see refer please here below above following follows full complete more further details information online web site website accompanying
  open free osi approved initiative standard new revised simplified clause expat style gnu public general
  retain respective collaborative voluntary consists many exact history revision commit logs notable reverse chronological order
  january february march april may june july august september october november december start end begin summary
  core was were initial original implementation exhibit appendix fsf note port portions materials subdirectories
  foundation libraries externally derived located towards`);

/** Words that put a work under terms. They are harmless only in a sentence that says which terms. */
const GRANTING_WORDS = wordSet(`under licensed licensing release released distributed published offered covered governed
  available subject apply applies terms conditions agreement according pursuant dual dually choice option choose discretion alternatively
  you your use used uses redistribute modify freely later any exception exceptions llvm classpath
  documentation docs parts remaining rest remainder other everything else contents may those additions alterations modifications`);
const SAYS_WHICH_TERMS = /\b(?:below|above|following|follows|th(?:is|ese) licen[cs]es?)\b/i;
/** The pages at which the authors of standard licences publish them. */
const LICENSE_URL =
  /https?:\/\/(?:www\.)?(?:(?:apache|opensource|gnu|spdx)\.org\/licenses?|mozilla\.org\/MPL|eclipse\.org\/legal)\//gi;
/** Known words can still point to terms elsewhere, or narrow whom or what the licence is for. */
const NARROWING =
  /\b(?:terms|conditions|agreement)(?: \w+)? (?:at|on|in):? \W?(?:http|www)|\blicen[cs]ed to\b|\bappl(?:y|ies) to (?!all\b|this\b|the (?:code|software|project)\b)/i;

const SET_PHRASE =
  /\bGPL-compatible\b|\bfor (?=(?:more|further|details|information|exact|their respective|the (?:full|complete|list|terms|details))\b)|(?<=^licen[cs]e )for\b|^for (?=\S+ software$)|\b(?:unless|except (?:as|where|when)) (?:(?:otherwise|explicitly|expressly) )*(?:stated|noted|specified|indicated|documented)(?: otherwise)?|\bfor use(?= as follows| under)|\bavailable(?= at\b)|(?<=MIT)\/X11|\bmodified bsd\b|\b(?:[23](?:\.[01])?|of the license)[ -]only\b|\[(?:PR )?#\d+\]/gi;
const LICENSE_FILE =
  /(?:[\w.-]+\/)*(?:LICEN[CS]E(?:[-_.][\w.-]*\w|(?= file)|\.?$)|COPYING[\w.-]*|[Ll]icen[cs]e\.(?:txt|md|rst))/g;
const DOCUMENT = /(?<![\w./-])(?![\w./-]*(?:terms|conditions|policy|agreement))[\w./-]+\.(?:txt|md|rst)\b/gi;
const MARKUP =
  /\b(?:literal)?include:{1,2}|:(?:language|caption): \w+$|&\w+;|\[([\w-]+)\](?=\(\S+\/\1\))|<\/?\w+(?: [\w-]+="[^" ]*")*>/gm;
/** A line of a machine-readable list, such as "Files: src/a.py b.py". */
const FILE_LIST = /^files?:(?: [\w*./-]*[*./][\w*./-]*)+$/gim;

/** The place of a project's name in a title or a notice. */
const PROJECT_NAME = new RegExp(
  [
    '^(?:the |this copy of )?(\\S+(?: \\S+){0,2}?)(?: (?:software|project|library))? (?:(?:is|are) (?:an? |(?:dual.)?licen|released|distributed|available|provided|published|under|free software|open.source|copyright)|uses)',
    '^(?:the )?(\\S+(?: \\S+)?) licen[cs](?:e|ing)(?: agreement)?\\W*$',
    '(?:^licen[cs]e for|\\bis part of|\\balong with) (\\S+(?: \\S+)?)$',
    '\\bcontributions (?:to|towards) (\\S+) are\\b',
    '\\bor implied, of (?:the )?(.+)',
    '^for (\\S+) software$',
  ].join('|'),
  'i',
);
/** The words before the name of someone who made a work. */
const CREDIT =
  /\b(?:(?:is |was )?(?:written|created|maintained|developed|contributed|authored|designed) by|(?:is|are) (?:a )?(?:registered )?trademarks? of|(?:authors?|maintainers?|contributors|contact|e-?mail|homepage):)/i;
/** The words before the name of a work that some code comes from, and a sentence that then says where that code is. */
const ORIGIN =
  /\b(?:uses parts of|based (?:up)?on|inspired by|(?:derived|adapted|ported|forked|taken) from|(?:fork|port|derivative(?: work)?) of)\b(?! this| it\b| the software)/i;
const WHERE_IT_IS = /^This is limited to (?:the )?code in (?:the )?[\w/-]+\.\w+(?: module| file)?[.:]$/;
const STREET = /^\d+\w? .*\b(?:street|st|avenue|ave|road|rd|drive|way|suite|floor)\b|\b(?:box|suite) \d|\b\d{5}\b/i;

/** What the rest of a licence file shows to be harmless. */
export interface HarmlessContext {
  /** The words of the names of the file's project and holders. */
  names: Set<string>;
  copyrightLines: string[];
  /** The sentences of the notices that licences recommend, each reduced by `unknownWords`. Few files need them. */
  notices(): string[];
  isOrdinary: IsOrdinary;
  /** Whether the file says that some code comes from another work. */
  hasOrigin?: boolean;
}

export function contextOf(sentences: Sentence[], noticeTexts: () => string[], isOrdinary: IsOrdinary): HarmlessContext {
  const holders = sentences.flatMap(({ lines }) => lines.filter((line) => isCopyrightNotice(line, isOrdinary)));
  const projects = sentences.flatMap(({ text, lines }) => [text, ...lines].map(projectNameIn));
  return {
    names: new Set([...projects, ...holders].flatMap(wordsIn)),
    copyrightLines: holders,
    notices: () => noticeTexts().flatMap(unknownWordsBySentence),
    isOrdinary,
    hasOrigin: sentences.some(({ text }) => namesOrigin(text)),
  };
}

const unknownWordsBySentence = memoized(
  (notices: string): string[] => sentencesOf(notices).map(({ text }) => unknownWords(text).join(' ')),
  (notices) => notices,
);

/** Whether a sentence is a title, a copyright notice, an address, a credit, or a notice that only names a licence. */
export function isHarmless({ text, lines, mayBeTitle }: Sentence, context: HarmlessContext): boolean {
  const { isOrdinary } = context;
  const isKnown = (part: string): boolean =>
    isPlain(part, context) || isCopyrightNotice(part, isOrdinary) || isStandardNotice(part, context);
  const isKnownLine = (line: string, index: number): boolean =>
    isKnown(line) || (mayBeTitle && index === 0 && isProjectTitle(line, isOrdinary));
  // A sentence may really be several lines with no full stops, such as a title above a list of holders.
  const holders = lines.findIndex((line) => !isPlain(line, context));
  return (
    isPlain(text, context) ||
    namesOrigin(text) ||
    (context.hasOrigin === true && WHERE_IT_IS.test(text)) ||
    lines.every(isKnownLine) ||
    isStandardNotice(text, context) ||
    isCopyrightNotice(lines.slice(holders).join('\n'), isOrdinary) ||
    (lines.length > 1 && isCopyrightNotice(lines.join('\n'), isOrdinary))
  );
}

function wordsIn(text: string): string[] {
  const words = text.toLowerCase().replaceAll('licenc', 'licens');
  return words.match(/[\p{L}\p{M}\d]+|\p{Emoji_Presentation}|\uFFFD{2,}/gu) ?? [];
}

function projectNameIn(text: string): string {
  const name = PROJECT_NAME.exec(text)?.slice(1).find(Boolean) ?? '';
  const isTitleOfKnownLicense = licensesNamed(name).length > 0;
  return !isTitleOfKnownLicense && !OTHER_SCRIPT.test(name) && isHolderList(name) ? name : '';
}

/** Returns a text's words, less those that are harmless in any sentence. */
function unknownWords(text: string, names = new Set<string>()): string[] {
  const bare = text
    .replace(MARKUP, ' ')
    .replace(ADDRESS, ' ')
    .replace(FILE_LIST, ' ')
    .replace(RIGHTS_RESERVED, ' ')
    .replace(SET_PHRASE, ' ');
  const unlessLimiting = (file: string): string => (hasLimitingWord(file) ? file : ' ');
  const rest = bare.replace(LICENSE_FILE, unlessLimiting).replace(DOCUMENT, unlessLimiting);
  return wordsIn(withoutLicenseNames(wordsIn(rest).join(' '))).filter(
    (word) => !PLAIN_WORDS.has(word) && !names.has(word) && !/^(?:[a-z]|v?\d+|[ivx]+)$/.test(word),
  );
}

function isPlain(text: string, { names }: Pick<HarmlessContext, 'names'>): boolean {
  const saysWhichTerms =
    [SAYS_WHICH_TERMS, LICENSE_FILE, LICENSE_URL].some((pattern) => text.search(pattern) >= 0) ||
    licensesNamed(text).length > 0;
  if (NARROWING.test(text.replace(LICENSE_URL, ''))) return false;
  return unknownWords(text, names).every((word) => saysWhichTerms && GRANTING_WORDS.has(word));
}

/** Whether a text is a copyright line, a credit or an address: plain words, and then nothing but holders. */
function isCopyrightNotice(text: string, isOrdinary: IsOrdinary): boolean {
  const bare = text.replace(FILE_LIST, '').replace(RIGHTS_RESERVED, ',').replace(SET_PHRASE, ',');
  const credit = CREDIT.exec(bare);
  const marks = [bare.search(COPYRIGHT_MARK), credit?.index ?? -1].filter((index) => index >= 0);
  if (marks.length === 0) {
    const isAddress = /\w@[\w.-]+\W*$/.test(bare) || STREET.test(bare) || ORGANISATION.test(bare);
    return (isAddress || /^(?:19|20)\d\d\b/.test(bare)) && isHolderList(bare, isOrdinary);
  }
  const start = Math.min(...marks);
  const [before, holders] = [bare.slice(0, start), bare.slice(start).replace(new RegExp(CREDIT, 'gi'), ',')];
  const isOpening =
    /^(?:modified work|\S+ port|port to \S+) $/i.test(before) ||
    isPlain(before, { names: new Set() }) ||
    isHolderList(before.replace(/ is $/, ''));
  return isOpening && isCopyrightHolderList(holders, isOrdinary);
}

/** Whether a sentence says where code comes from, with no more unknown words than a library's name needs. */
function namesOrigin(text: string): boolean {
  if (!ORIGIN.test(text) || !/[a-z]/.test(text) || OTHER_SCRIPT.test(text)) return false;
  const rest = text.replace(ORIGIN, ' ');
  const unknown = unknownWords(rest.replace(/(?<=\s)\p{Lu}\S*/gu, ' ')).filter((word) => !GRANTING_WORDS.has(word));
  return unknown.length <= 2 && !hasLimitingWord(rest.replace(ADDRESS, ' '));
}

/** A part of a notice is known only if it has this many telling words: "you may not use" alone is a restriction. */
const MIN_FRAGMENT_WORDS = 5;

export function isStandardNotice(text: string, { names, notices }: HarmlessContext): boolean {
  const known = notices().filter(Boolean);
  const isFragment = (words: string[]): boolean =>
    words.length >= MIN_FRAGMENT_WORDS && ` ${known.join(' ')} `.includes(` ${words.join(' ')} `);
  // A holder's name may have a word that the notice has too, so try with and without the names.
  return [unknownWords(text), unknownWords(text, names)].some(
    (words) => known.includes(words.join(' ')) || isFragment(words),
  );
}

/** A project's name may stand alone at the top, unless it could be a label, such as "Education" or "NC". */
function isProjectTitle(title: string, isOrdinary: IsOrdinary): boolean {
  const line = title.replace(/^the | (?:library|project|software|package)$/gi, '');
  const isLabel = !/[a-z]/.test(line) || (/^[A-Z]/.test(line) && isOrdinary(line));
  return /^[@\w./-]*\w$/.test(line) && !isLabel && !hasLimitingWord(line);
}
