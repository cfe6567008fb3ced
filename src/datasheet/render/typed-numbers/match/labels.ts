import { anyOf, namesCorpus, nameWords, wordsOf } from './words.ts';

/** The labels of a figure's rows, with the figure's name. */
interface Labels {
  figure: string;
  allLabels: string[];
}

/** The labels that a text names, each with the words that name it. */
type Mentions = Map<string, string[]>;

const isFiller = anyOf('and or of the to in a an for with not no non other data dataset json jsonl csv parquet');
const NEGATED = /\b(not|no|non)[ -]\w+/gi;
const [LANGUAGE] = wordsOf('language');
let languageNames: Intl.DisplayNames | undefined;
const finders = new WeakMap<string[], (text: string) => Mentions>();

/**
 * Finds the labels that a text names. It must have all the words of a label, or one that no other label has, as
 * "maintainability" stands for "Maintainability and Readability". A label such as `true` or `2` needs the figure's name.
 */
export function labelsIn(text: string, labels: Labels): Mentions {
  const find = finders.get(labels.allLabels) ?? labelFinder(labels);
  finders.set(labels.allLabels, find);
  return find(text);
}

/** Like `labelsIn`, but keeps only the labels that are a whole part of the text, or else share most words with it. */
export function closestLabelsIn(text: string, labels: Labels): string[] {
  const mentions = [...labelsIn(text, labels)];
  const parts = text.split(';').map((part) => wordsOf(part).join());
  const whole = mentions.filter(([label]) => parts.includes(wordsOf(label).join()));
  if (whole.length > 0) return whole.map(([label]) => label);
  const most = Math.max(...mentions.map(([, words]) => words.length));
  return mentions.filter(([, words]) => words.length === most).map(([label]) => label);
}

/** A page says "Chinese" where the corpus has "zh". The names are loaded on first use, since that slows a build's start. */
function languageName(code: string): string {
  languageNames ??= new Intl.DisplayNames('en', { type: 'language' });
  return languageNames.of(code) ?? '';
}

/** The finder keeps its results, since a small number equals many rows, and each asks about the same text. */
function labelFinder({ figure, allLabels }: Labels): (text: string) => Mentions {
  const noun = nameWords([figure]).at(-1) ?? '';
  const isProject = figure === 'byProject';
  const split = allLabels.map((label) => ({
    label,
    all: [...new Set(wordsOf(isProject ? label.replace(/.*\//, '') : label))].filter((word) => !isFiller([word])),
  }));
  const uses = new Map<string, number>();
  for (const word of split.flatMap(({ all }) => all)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const isDistinctive = (word: string): boolean =>
    !isProject && uses.get(word) === 1 && /^\D{3}/.test(word) && word !== noun && !namesCorpus([word]);

  /** Makes a function that gives the words with which a text names one label, or none if it does not name it. */
  const testOf = ({ label, all }: (typeof split)[number]): ((text: string, words: Set<string>) => string[]) => {
    if (/^(true|yes|1)$/i.test(label) && allLabels.length <= 2)
      return (text) => (wordsOf(text.replace(NEGATED, '')).includes(noun) ? [noun] : []);
    if (/^(false|no|[\d.-]+)$/i.test(label))
      return (_, words) => (words.has(noun) && words.has(label.toLowerCase()) ? [noun, label] : []);
    const [language] = noun === LANGUAGE && /^[a-z]{2}$/.test(label) ? wordsOf(languageName(label)) : [];
    const isChinese = /^\p{sc=Han}{2}/u.test(label);
    return (text, words) => {
      if (isChinese && text.includes(label)) return [...label];
      if (language && words.has(language)) return [language];
      const shared = all.filter((word) => words.has(word));
      return shared.length === all.length || shared.some(isDistinctive) ? shared : [];
    };
  };
  const tests = split.map((each) => ({ label: each.label, test: testOf(each) }));
  const results = new Map<string, Mentions>();
  return (text) => {
    if (!results.has(text)) {
      const words = new Set(wordsOf(text));
      const mentions = tests.map(({ label, test }) => [label, test(text, words)] as const);
      results.set(text, new Map(mentions.filter(([, shared]) => shared.length > 0)));
    }
    return results.get(text) as Mentions;
  };
}
