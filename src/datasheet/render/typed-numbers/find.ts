import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';
import { NUMBER_WORDS } from './number-words.ts';

/** A number or a date that someone typed into prose. */
export interface TypedNumber {
  text: string;
  kind: 'number' | 'date' | 'year';
  /**
   * `next` if a noun for something in the corpus clearly belongs to the number, as in "854 bugs" or "Number of bugs:
   * 854". `near` if one may, as in "854 real bugs" or "Bugs: 854".
   */
  noun?: 'next' | 'near';
  offset: number;
  line: number;
}

export const CORPUS_NOUNS =
  'records|documents|projects|repos|repositories|tasks|instances|examples|samples|items|rows|entries|problems|bugs|defects|fixes|commits|files|modules|functions|tests|licen[cs]es|languages|splits';
const WORD = `(?:${NUMBER_WORDS.join('|')})`;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:[ar]?uary|ch|il|e|y|ust|[eo]m?ber)?\\.?';

const DATE = /(?<![\w/-])\d{4}-\d\d-\d\d(?![\w-])/g;
/**
 * Matches a number that is not attached to a word, a path or another number. That excludes identifiers, prices, dates,
 * times and most versions.
 */
const DIGITS =
  /(?<![\p{L}\p{Sc}\d_#/.:§]|[\p{L}\d]-|\d,)(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?: ?%|[kKMB]\b)?(?![\p{L}\d_/%]|[-.:,]\d|\.x|-(?!record|project|task|item|instance|example)\p{L})/gu;
const WORDS = new RegExp(
  `\\b(?:\\d[\\d.]* (?=hundred|thousand|million))?${WORD}(?:(?:[- ]| and )${WORD})*(?=\\s(?:(?!of |or |and |the )[\\w-]+\\s)?(?:${CORPUS_NOUNS})\\b)`,
  'gi',
);
const YEAR_RANGE =
  /(?<![\w/.-])(?:19|20)\d\d(?=-(?:19|20)\d\d(?![\w-]))|(?<=(?<![\w/.-])(?:19|20)\d\d-)(?:19|20)\d\d(?![\w-])/g;
/** Both match the text after a number, which may be in bold, as in "**854** bugs". */
const BEFORE_NOUN = new RegExp(`^\\+?[*_]*\\s+[*_[]*(?:${CORPUS_NOUNS})\\b`, 'i');
const NEAR_NOUN = new RegExp(`^\\+?[*_]*(?:\\s+(?!of |or |and |the )[\\w*,-]+){1,2}\\s+(?:${CORPUS_NOUNS})\\b`, 'i');
/** Matches the text before a number that has a label, such as "**Number of tokens (Llama 3)**: ". */
const AFTER_NOUN = new RegExp(
  `\\b(number of |total )?(?:${CORPUS_NOUNS}|tokens)(?: \\([^)\\n]*\\))?[*_]*:[*_]* +[*_]*$`,
  'i',
);
const NOT_PROSE_IN_HTML = /<!--[\s\S]*?-->|<(script|style|pre|code|textarea)\b[\s\S]*?<\/\1>|<[^>]*>|&#?\w+;/gi;
/** Matches the text before a number that is a label, not a count, as in "Step 4" or "Python 3". */
const LABEL = new RegExp(
  `\\b(?:step|stage|phase|section|chapter|figure|table|appendix|note|line|page|level|tier|round|version|v\\.?|release|issue|no\\.|rfc|pep|iso|http|python|java|node|windows|${MONTH})s?\\s(?:[\\d.]+(?:,| and| to| or) )*$`,
  'i',
);
const DAY_OF = new RegExp(`^\\s${MONTH}\\b`, 'i');

/**
 * Finds the numbers and dates in the prose of `markdown`, which `root` was parsed from. Ignores code, URLs, versions,
 * identifiers and labels such as "Step 4". With `inHtml`, the text between HTML tags is prose too.
 */
export function typedNumbers(root: Root, markdown: string, { inHtml = false } = {}): TypedNumber[] {
  const found: TypedNumber[] = [];
  visit(root, (node, _, parent) => {
    const { start, end } = node.position ?? {};
    if (node.type === 'link' && markdown[start?.offset ?? 0] !== '[') return 'skip';
    const isHtml = inHtml && node.type === 'html';
    if ((node.type !== 'text' && !isHtml) || start?.offset === undefined) return undefined;
    const source = markdown.slice(start.offset, end?.offset);
    const prose = isHtml ? source.replace(NOT_PROSE_IN_HTML, blanked) : source;
    const following = markdown.slice(end?.offset, (end?.offset ?? 0) + 60).replace(/<\/?\w[^>]*>|\n\s*\n.*/gs, '');
    const textAfter = ({ 0: text, index }: RegExpExecArray): string => prose.slice(index + text.length) + following;
    const add = (match: RegExpExecArray, kind: TypedNumber['kind'] | undefined): void => {
      const { 0: text, index } = match;
      const offset = (start.offset ?? 0) + index;
      const noun = nounNear(markdown.slice(Math.max(0, offset - 80), offset), textAfter(match));
      const isOrdinal = parent?.type === 'heading' && index === 0 && /^[\d.]+[.)]? /.test(prose) && noun !== 'next';
      const line = start.line + prose.slice(0, index).split('\n').length - 1;
      if (kind && !isOrdinal) found.push({ text, kind, noun, offset, line });
    };
    for (const match of prose.matchAll(DATE)) add(match, 'date');
    for (const match of prose.matchAll(YEAR_RANGE)) add(match, 'year');
    for (const match of prose.matchAll(DIGITS))
      add(match, kindOf(match[0], prose.slice(0, match.index).slice(-60), textAfter(match)));
    for (const match of prose.matchAll(WORDS)) add(match, match[0].toLowerCase() === 'one' ? undefined : 'number');
    return undefined;
  });
  return found.sort((a, b) => a.offset - b.offset);
}

/** Returns spaces in place of a text, and keeps its line breaks, so that no offset or line number changes. */
function blanked(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}

function nounNear(before: string, after: string): TypedNumber['noun'] {
  const label = AFTER_NOUN.exec(before);
  if (BEFORE_NOUN.test(after) || label?.[1]) return 'next';
  return NEAR_NOUN.test(after) || label ? 'near' : undefined;
}

function kindOf(text: string, before: string, after: string): TypedNumber['kind'] | undefined {
  if (text.endsWith('%')) return 'number';
  if (LABEL.test(before) || /^\s(second|minute|hour)s?\b/.test(after)) return undefined;
  if (BEFORE_NOUN.test(after)) return 'number';
  if (/^(19|20)\d\d$/.test(text)) return 'year';
  const isVersion = /^\d+\.\d+$/.test(text) && /\b(?!The |An? |About |Only )\p{Lu}[\w+-]*\s$/u.test(before);
  const isReference = /[([]$/.test(before) && /^[)\]]/.test(after) && text.length === 1;
  return isVersion || isReference || DAY_OF.test(after) ? undefined : 'number';
}
