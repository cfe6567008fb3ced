import { visit } from 'unist-util-visit';
import { NUMBER_WORDS } from '../../model/number-words.ts';
import { parseMarkdown } from '../markdown/document.ts';

/** A number or a date that someone typed into prose. */
export interface TypedNumber {
  text: string;
  kind: 'number' | 'date' | 'year';
  offset: number;
  line: number;
}

const NOUNS =
  'records|projects|repos|repositories|tasks|instances|examples|samples|items|rows|entries|problems|bugs|defects|fixes|commits|files|modules|functions|tests|licen[cs]es|languages|splits';
const WORD = `(?:${NUMBER_WORDS.join('|')})`;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:[ar]?uary|ch|il|e|y|ust|[eo]m?ber)?\\.?';

const DATE = /(?<![\w/-])\d{4}-\d\d-\d\d(?![\w-])/g;
/**
 * Matches a number that is not attached to a word, a path or another number. That excludes identifiers, prices, dates,
 * times and most versions.
 */
const DIGITS =
  /(?<![\p{L}\p{Sc}\d_#/.:§]|[\p{L}\d]-|\d,)(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?: ?%|[kKM]\b)?(?![\p{L}\d_/%]|[-.:,]\d|\.x|-(?!record|project|task|item|instance|example)\p{L})/gu;
const WORDS = new RegExp(
  `\\b${WORD}(?:(?:[- ]| and )${WORD})*(?=\\s(?:(?!of |or |and |the )[\\w-]+\\s)?(?:${NOUNS})\\b)`,
  'gi',
);
const BEFORE_NOUN = new RegExp(`^\\s(?:${NOUNS})\\b`, 'i');
/** Matches the text before a number that is a label, not a count, as in "Step 4" or "Python 3". */
const LABEL = new RegExp(
  `\\b(?:step|stage|phase|section|chapter|figure|table|appendix|note|line|page|level|tier|round|version|v\\.?|release|issue|no\\.|rfc|pep|iso|http|python|java|node|windows|${MONTH})s?\\s(?:[\\d.]+(?:,| and| to| or) )*$`,
  'i',
);
const DAY_OF = new RegExp(`^\\s${MONTH}\\b`, 'i');

/**
 * Finds the numbers and dates in Markdown prose. Ignores code, URLs, versions, identifiers and labels such as "Step 4".
 */
export function typedNumbers(markdown: string): TypedNumber[] {
  const found: TypedNumber[] = [];
  visit(parseMarkdown(markdown), (node, _, parent) => {
    const { start, end } = node.position ?? {};
    if (node.type === 'link' && markdown[start?.offset ?? 0] !== '[') return 'skip';
    if (node.type !== 'text' || start?.offset === undefined) return undefined;
    const prose = markdown.slice(start.offset, end?.offset);
    const add = ({ 0: text, index }: RegExpExecArray, kind: TypedNumber['kind'] | undefined): void => {
      const isOrdinal =
        parent?.type === 'heading' &&
        index === 0 &&
        /^[\d.]+[.)]? /.test(prose) &&
        !BEFORE_NOUN.test(prose.slice(text.length));
      if (kind && !isOrdinal)
        found.push({
          text,
          kind,
          offset: (start.offset ?? 0) + index,
          line: start.line + prose.slice(0, index).split('\n').length - 1,
        });
    };
    for (const match of prose.matchAll(DATE)) add(match, 'date');
    for (const match of prose.matchAll(DIGITS))
      add(match, kindOf(match[0], prose.slice(0, match.index).slice(-60), prose.slice(match.index + match[0].length)));
    for (const match of prose.matchAll(WORDS)) add(match, match[0].toLowerCase() === 'one' ? undefined : 'number');
    return undefined;
  });
  return found.sort((a, b) => a.offset - b.offset);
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
