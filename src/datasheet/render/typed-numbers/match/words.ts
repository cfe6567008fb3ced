import type { Surroundings } from '../find/surroundings.ts';

/** The Chinese words that a dataset's README most often counts with, so that such a page needs no English original. */
const TRANSLATIONS = Object.entries({
  project: '项目',
  repo: '仓库',
  language: '语言',
  category: '类别|分类',
  type: '类型',
  record: '记录|样本|实例|任务',
  average: '平均',
  total: '总共|总计|合计|共有?',
}).map(([english, chinese]) => [new RegExp(chinese, 'g'), ` ${english} `] as const);

const SHORT_FORMS: Record<string, string> = {
  repository: 'repo',
  lang: 'language',
  vuln: 'vulnerability',
  licence: 'license',
  training: 'train',
  testing: 'test',
  val: 'validation',
  valid: 'validation',
  avg: 'average',
};

/** A small number equals thousands of figures, and each asks for the words of the same few texts. */
const splitTexts = new Map<string, string[]>();

/** Splits a text or a name such as `cweId` into words, each cut to a stem that its other forms share. */
export function wordsOf(text: string): string[] {
  const words = splitTexts.get(text) ?? splitIntoStems(text);
  splitTexts.set(text, words);
  return words;
}

function splitIntoStems(text: string): string[] {
  const english = TRANSLATIONS.reduce((each, [chinese, word]) => each.replace(chinese, word), text);
  return (english.toLowerCase().match(/[\p{sc=Latin}\p{sc=Cyrillic}]+\d*[+#]*|\d+|\p{L}+/gu) ?? []).map(stemOf);
}

const CAMEL_CASE_BREAK = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
/** The 2 of `tags2`, which only tells it from another `tags`. */
const NUMBER_SUFFIX = /(?<=[a-z]{3})\d+\b/g;

/** The words of a figure's name that say what it counts. The last is its noun: "CWE" in `cweId`. */
export function nameWords(names: string[]): string[] {
  const spaced = names.join(' ').replace(CAMEL_CASE_BREAK, ' ').replace(NUMBER_SUFFIX, ' ');
  return wordsOf(spaced).filter((word) => !isFiller([word]) && !/\d/.test(word));
}

type OwnText = Pick<Surroundings, 'phrase' | 'label'>;

export function ownText({ phrase, label }: OwnText): string {
  return `${label}; ${phrase}`;
}

/** The words of a number's own phrase and label. */
export function ownWordsOf(number: OwnText): string[] {
  return [...wordsOf(ownText(number)), ...initialsIn(number)];
}

/** The initials of each name in a number's phrase and label: "pr" for "Pull Requests". */
export function initialsIn(number: OwnText): string[] {
  const names = ownText(number).match(/\b[A-Z][a-z]+(?: [A-Z][a-z]+)+|\b[Pp]ull request/g) ?? [];
  return names.map((name) => name.replace(/(?<=\b\w)\w* ?/g, '').toLowerCase());
}

/** Makes a word singular, drops a final "e", and keeps at most seven letters. */
function stemOf(word: string): string {
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=.[^s])s$/, '');
  return (Object.hasOwn(SHORT_FORMS, singular) ? (SHORT_FORMS[singular] ?? '') : singular)
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=^[a-z]{7})[a-z]+$/, '');
}

/** Makes a test for any of some words, which are given with spaces between them. */
export function anyOf(words: string): (stems: string[]) => boolean {
  const wanted = new Set(wordsOf(words));
  return (stems) => stems.some((stem) => wanted.has(stem));
}

const isFiller = anyOf(
  'by per id name slug info list url num number count total n is has with of distinct field main data',
);

const RECORD_NOUNS =
  'records documents tasks instances examples samples items rows entries problems questions bugs defects fixes';
/** Nouns that nearly always count a part of the corpus, where a dataset's page has a number before them. */
export const CORPUS_NOUNS = `${RECORD_NOUNS} projects repositories commits files modules functions tests licenses languages splits`;

export const namesRecords = anyOf(RECORD_NOUNS);
export const namesCorpus = anyOf(CORPUS_NOUNS);

/** Words for what a page counts besides its corpus: machines, people and results. */
export const namesSomethingElse = anyOf(
  'gb mb kb tb gib bytes ms seconds minutes hours days weeks months years px gpus cpus cores threads workers epochs steps times runs rounds iterations shots attempts tokens characters words lines stars points parameters models llms systems baselines tools people participants annotators engineers experts authors students contributors volunteers pages references citations downloads accuracy precision recall f1 score pass passed solved resolved rate temperature timeout limit seed port',
);

const SYNONYMS = [
  'project repository library',
  'category type class kind domain topic subject field area discipline intent label',
].map(wordsOf);

export function synonymsOf(stem: string): string[] {
  return SYNONYMS.find((group) => group.includes(stem)) ?? [];
}
