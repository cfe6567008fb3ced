import type { Root } from 'mdast';
import { NUMBER_WORDS } from '../number-words.ts';
import { contains, type Span } from '../statements.ts';
import { badgeNumbers } from './badges.ts';
import { MONTH } from './history.ts';
import { BLOCK_END, type PageText } from './page-text.ts';
import { type Surroundings, surroundingsOf } from './surroundings.ts';

/** A number or a date that someone typed into a page. */
export interface TypedNumber extends Span, Surroundings {
  text: string;
  kind: 'number' | 'date' | 'year';
  /** What the number stands in. `inlineCode` holds the number and nothing else. */
  within: 'prose' | 'html' | 'code' | 'inlineCode' | 'badge';
  /** For a badge or inline code, where no marker can go: the whole of it, and the text just before the number. */
  host?: Span & { lead: string };
  line: number;
}

/** Chinese, Japanese and Korean put no space between a number and a word. */
const LETTER = '(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}])\\p{L}';
const DATE = /(?<![\w/-])\d{4}-\d\d-\d\d(?![\w-])/g;
/** Either year of a range such as "2019-2024". */
const YEAR_RANGE =
  /(?<![\w/.-])(?:19|20)\d\d(?=-(?:19|20)\d\d(?![\w-]))|(?<=(?<![\w/.-])(?:19|20)\d\d-)(?:19|20)\d\d(?![\w-])/g;
/** What makes the digits after it part of a word, a price, a path or another number. */
const ATTACHED_BEFORE = `${LETTER}|[\\p{Sc}\\d_#/.§@]|\\d[-,:]|${LETTER}-`;
const WHOLE_PART = '\\d{1,3}(?:[,\\u00a0\\u202f]\\d{3})+|\\d{1,3}(?:\\.\\d{3}){2,}|\\d+';
const PERCENT_OR_SCALE = ' ?%|[kKMB]\\b';
/** A hyphen joins a number to a word, as in "8-bit", but "a 200-task benchmark" counts. */
const HYPHENATED_WORD = `-(?!record|project|task|item|instance|example|question|problem|sample)${LETTER}`;
const ATTACHED_AFTER = `${LETTER}|[\\d_/%\\ufe0f]|[-.:,]\\d|\\.x|${HYPHENATED_WORD}`;
/** A number that stands alone, which excludes identifiers, prices, dates, times and most versions. */
const DIGITS = new RegExp(
  `(?=\\d)(?<!${ATTACHED_BEFORE})(?:${WHOLE_PART})(?:\\.\\d+)?(?:${PERCENT_OR_SCALE})?(?!${ATTACHED_AFTER})`,
  'gu',
);
const WORD = `(?:${NUMBER_WORDS.join('|')})`;
/** Such as "twenty-one", "one hundred and five" or "1.5 million". */
const SPELT_NUMBER = `(?:\\d[\\d.]* (?=hundred|thousand|million))?${WORD}(?:(?:[- ]| and )${WORD})*`;
const PLURAL_WITHIN_THREE_WORDS = '\\s+(?:(?!of |or |and |the )[\\w-]+\\s+){0,2}\\w{2,}s\\b';
/** A number in words counts only before a plural noun. "A million" is a round figure, and no count. */
const WORDS = new RegExp(`\\b(?<!\\ba\\s+)${SPELT_NUMBER}(?=${PLURAL_WITHIN_THREE_WORDS})`, 'gi');

const NUMBERED_THINGS = `step|stage|phase|section|chapter|figure|table|appendix|note|line|page|level|tier|round|version|v\\.?|release|issue|no\\.|rfc|pep|iso|http|port|python|java|jdk|node|windows|${MONTH}`;
/** The "1, 2 and " of "Steps 1, 2 and 3". */
const EARLIER_NUMBERS = '(?:[\\d.]+(?:,| and| to| or) )*';
const COMMAND_OPTION = '\\s--?[a-z][\\w-]*[ =]';
/** Matches the text before a number that is a name, not a count, as in "Step 4", "Python 3" or "--limit 20". */
const NAME_BEFORE = new RegExp(`(?:\\b(?:${NUMBERED_THINGS})s?\\s${EARLIER_NUMBERS}|${COMMAND_OPTION}|第 ?)$`, 'i');
/** Matches a heading's own number, as in "1. Motivation" or "2.1 Data". */
const HEADING_NUMBER = /^\d\d?(?:(?:\.\d+)*[.)]|(?:\.\d+)+|(?= \p{Lu}\S*[^s\s]\s)) /u;
const DAY_OF = new RegExp(`^\\s${MONTH}(?!\\w)`, 'i');

/** Finds the numbers and dates that a reader of the page sees. Ignores URLs, versions, identifiers and names such as "Step 4". */
export function typedNumbers(root: Root, markdown: string, page: PageText): TypedNumber[] {
  const found: Omit<TypedNumber, 'line'>[] = [];
  const add = ({ 0: text, index: start }: RegExpExecArray, kindOf: typeof kindOfDigits): void => {
    const span = { start, end: start + text.length };
    const region = page.regions.findLast((each) => contains(each, start));
    const isInlineCode = region?.kind === 'inlineCode';
    if (isInlineCode && page.text.slice(region.start, region.end).trim() !== text) return;
    const around = surroundingsOf(span, page);
    const kind = kindOf(text, around);
    const isInHeading = !region && page.headings.some((heading) => contains(heading, start));
    const isHeadingNumber = isInHeading && HEADING_NUMBER.test(page.text.slice(start)) && around.before.trim() === '';
    if (!kind || isHeadingNumber || found.some((other) => other.start < span.end && other.end > start)) return;
    const host = isInlineCode ? { start: region.start, end: region.end, lead: '' } : undefined;
    found.push({ ...span, ...around, text, kind, within: region?.kind ?? 'prose', host });
  };
  for (const match of page.text.matchAll(DATE)) add(match, () => 'date');
  for (const match of page.text.matchAll(YEAR_RANGE)) add(match, () => 'year');
  for (const match of page.text.matchAll(WORDS))
    add(match, (text) => (text.toLowerCase() === 'one' || text.includes(BLOCK_END) ? undefined : 'number'));
  for (const match of page.text.matchAll(DIGITS)) add(match, kindOfDigits);

  for (const { host, lead, label, phrase, ...span } of badgeNumbers(root, markdown)) {
    const text = markdown.slice(span.start, span.end).replace(/%2C/g, ',');
    const around = { label, phrase, before: `${label}: `, after: ` ${phrase}`, heading: '' };
    found.push({ ...span, ...around, text, kind: 'number', within: 'badge', host: { ...host, lead } });
  }
  return found
    .sort((a, b) => a.start - b.start)
    .map((number) => ({ ...number, line: markdown.slice(0, number.start).split('\n').length }));
}

/** Tells a count from a year. Returns undefined for a name, a duration, a version, a "(1)" in a list or a day of a month. */
function kindOfDigits(text: string, { before, after }: Surroundings): TypedNumber['kind'] | undefined {
  if (text.endsWith('%')) return 'number';
  if (NAME_BEFORE.test(before) || /^\s(second|minute|hour)s?\b/.test(after)) return undefined;
  const isBeforePlural =
    /^\+?\s[a-z]{2,}[^su\W]s\b/.test(after) && !/\b(in|since|of|from|until|by|our|the) $/i.test(before);
  if (/^(19|20)\d\d$/.test(text))
    return isBeforePlural || /^ ?(records|projects|[个条])/.test(after) ? 'number' : 'year';
  const isAfterProperName = /\b(?!The |An? |About |Only |Average )\p{Lu}[\w+-]*\s$/u.test(before);
  const isVersion = /^\d+\.\d+$/.test(text) && isAfterProperName;
  const isListMarker =
    /[([]$/.test(before) && /^[)\]]/.test(after) && text.length === 1 && /(^|[:;,.]|and|or) ?.$/.test(before);
  return isVersion || isListMarker || DAY_OF.test(after) ? undefined : 'number';
}
