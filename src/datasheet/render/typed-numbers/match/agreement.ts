import type { SingleFigure } from './equal-figures.ts';
import { LOOSE, NAMED, NONE, type NumberInPage } from './evidence.ts';
import { labelsIn } from './labels.ts';
import { mentionOfRow } from './row-mentions.ts';
import { anyOf, namesRecords, namesSomethingElse, nameWords, ownText, synonymsOf, wordsOf } from './words.ts';

/** For a built-in figure or a statistic, the words of a sentence that point to it. `¤` stands for the number. */
const CUES: Record<string, RegExp> = {
  top1: /largest (single )?project\b/i,
  top10: /(ten|10) largest|top (ten|10)/i,
  projectsForHalf: /\bhalf\b/i,
  gini: /\bgini\b/i,
  emails: /e-?mail|address/i,
  snapshot: /snapshot|as of|taken/i,
  first: /between|from|since|oldest|earliest/i,
  last: /\b(and|to|until) ¤|newest|latest/i,
  mean: /\b(average|avg|mean|per)\b|平均/i,
  median: /\bmedian\b/i,
  min: /\b(min|minimum|fewest|shortest|smallest)\b|\b(from|between) ¤ (to|and) \d/i,
  max: /\b(max|maximum|longest|largest)\b|\d (to|and) ¤|up to ¤/i,
};
/** Parts of a path that say only how a figure is measured. */
const MEASURES = ['custom', 'records', 'share', 'items', 'itemShare', 'total', 'length'];

/** Words before a number that make it the size of something, as in "contains" or "a set of". */
const INTRODUCES_SIZE =
  /\b(contains?|containing|comprises?|comprising|consist(s|ing)? of|includes?|has|have|total(l?ing| of)?|(dataset|benchmark|corpus|collection|set|suite) (of|with)|all|are)\s*$|(包含|共|共有)\s*$/i;
/** A word that looks plural, or a Chinese, Japanese or Korean word for counting things. */
const COUNTED = /[a-z][^su\W]s\b|^[A-Z]+s\b|\b[A-Z]+s\b|^[个条道份项张篇件個개]/;
const AFTER_FIRST_PLURAL = /(?<=[a-z][^su\W]s)\b.*/;
/** Captures "a solution" from the words after the number in "93 tasks have a solution". */
const WHAT_THEY_HAVE = /^ ?(?:\S+ ){0,2}(?:have|has|with|includes?) ((?:\S+ ?){1,3})/;
const isSizeLabel = anyOf('size total count');

/** Scores how well the words around a number agree with a figure. Anything above `NONE` agrees, and more is better. */
export function agreement(figure: SingleFigure, context: NumberInPage): number {
  const mentions = figure.rows.map((row, depth) => mentionOfRow(row, depth, figure, context));
  if (mentions.includes(NONE)) return NONE;
  const named = mentions.filter((mention) => mention >= NAMED);
  const looseRows = mentions.length - named.length;
  const names = figure.names.filter((name, index) => !MEASURES.includes(name) || figure.names[index - 1] === 'custom');
  if (usesWordTwice(figure, names, context)) return NONE;
  const unit =
    names.length > 0 ? agreementOfNames(figure, names, context) : agreementOfCount(figure, looseRows, context);
  // A row that only the wider sentence mentions is no reason to prefer it to a figure of the whole corpus.
  return unit === NONE ? NONE : unit + named.reduce((sum, mention) => sum + mention, 0) - looseRows / 10;
}

/** "12 SQL tasks" has one word for a row, so it is not a row "SQL" inside another row "SQL", nor that row's `sqlQueries`. */
function usesWordTwice({ rows }: SingleFigure, names: string[], { number }: NumberInPage): boolean {
  const parts = [...rows.map((row) => labelsIn(ownText(number), row).get(row.label) ?? []), nameWords(names).slice(-1)];
  return parts.some(
    (words) =>
      words.length > 0 && parts.some((other) => other !== words && words.every((word) => other.includes(word))),
  );
}

/** A count or a share of records: of the whole corpus, or of a row. */
function agreementOfCount(figure: SingleFigure, looseRows: number, context: NumberInPage): number {
  const { number, ownWords } = context;
  const { rows } = figure;
  const labelWords = rows.flatMap(({ label }) => wordsOf(label));
  const [phrase, label] = [wordsOf(number.phrase), wordsOf(number.label)];
  const isAboutSomethingElse =
    !namesRecords(phrase) && namesSomethingElse([...phrase, ...label].filter((word) => !labelWords.includes(word)));
  if (isAboutSomethingElse) return NONE;
  if (rows.length > 0) return looseRows > 0 && isBelow(10, figure) ? NONE : LOOSE;

  if (namesRecords(phrase) || (phrase.length === 0 && namesRecords(label))) return NAMED;
  const isCounted = COUNTED.test(number.phrase || number.label) || (phrase.length === 0 && isSizeLabel(ownWords));
  const isLikely = !isBelow(20, figure) || (INTRODUCES_SIZE.test(number.before) && !isBelow(5, figure));
  return isCounted && isLikely ? LOOSE : NONE;
}

/** A figure that has a name of its own, such as `projects` or `custom.tokens.mean`. */
function agreementOfNames(figure: SingleFigure, names: string[], { number, ownWords }: NumberInPage): number {
  const sentence = `${number.label} ${number.before}¤${number.after}`;
  const cued = names.filter((name) => Object.hasOwn(CUES, name));
  if (!cued.every((name) => CUES[name]?.test(sentence))) return NONE;
  const words = nameWords(names.filter((name) => !cued.includes(name) && !['concentration', 'dates'].includes(name)));
  if (cued.length > 0) return words.length === 0 || wordsOf(sentence).includes(words.at(-1) ?? '') ? NAMED + 0.5 : NONE;

  const noun = words.at(-1) ?? '';
  const counted = wordsOf(number.phrase.replace(AFTER_FIRST_PLURAL, '') || number.label.replace(/;.*/, ''));
  // A small number equals some figure by chance, so the figure's own noun must be the one that it counts.
  if (isBelow(10, figure)) {
    const isCountedNoun = isSame(counted.at(-1), noun) && !/^ ?\S+ of /.test(number.after);
    return isCountedNoun && (!isBelow(3, figure) || noun === 'project') ? NAMED : NONE;
  }
  const held = WHAT_THEY_HAVE.exec(number.after)?.[1] ?? '';
  const countsFilled = /^with[A-Z]/.test(names[0] ?? '');
  // In "Verified: 393 / 408" the label is about the first number, and the second is the whole.
  if (countsFilled && /\d (\/|of|out of) $/.test(number.before)) return NONE;
  if (countsFilled && wordsOf(held).includes(noun)) return NAMED;
  // "355 records isolate one changed function" counts records, and is no figure of `unitsChanged`.
  const isAboutRecords = namesRecords(counted.slice(-1)) && !counted.includes(noun);
  if (isAboutRecords && !countsFilled) return NONE;
  const shared = words.filter((word) => ownWords.includes(word)).length;
  if (ownWords.includes(noun)) return NAMED + shared / 10;
  if (figure.rows.length > 0) return NONE;
  return synonymsOf(noun).some((word) => ownWords.includes(word)) || (shared > 0 && !isBelow(100, figure))
    ? LOOSE + 0.5
    : NONE;
}

function isSame(word: string | undefined, noun: string): boolean {
  return word === noun || (noun === 'project' && word === 'repo');
}

/** Whether a figure is a whole number below a limit. The smaller a count, the likelier a page has it by chance. */
function isBelow(limit: number, { value, path }: SingleFigure): boolean {
  return Number.isInteger(value) && Number(value) < limit && !/share$/i.test(path.at(-1) ?? '');
}
