import { contains, type Span } from '../statements.ts';
import type { PageText } from './page-text.ts';

export const HISTORY_COMMENT = '<!-- historical -->';
export const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:[ar]?uary|ch|il|e|y|ust|[eo]m?ber)?\\.?';

const HISTORY_FILE = /(^|\/)(change-?log|changes|history|news|release[-_]?notes|releases)(\.|$)/i;
/** A heading that ends in a word for history, or starts with "News" or "Changelog". */
const HISTORY_HEADING =
  /\b(change ?logs?|changes|news|updates?|history|release notes|releases|roadmap|what.s new|errata)\P{L}*$|^\P{L}*(news|changelog)\b|更新(日志|记录)?\P{L}*$|新闻|动态|路线图/iu;
const YEAR = '(?:19|20)\\d\\d';
const TIMES = {
  namedVersion: 'v\\d+(?:\\.\\d+)*|(?:version|release) \\d[\\d.]*',
  versionThatStartsLine: '(?<=^[^\\p{L}\\d]*)\\d+\\.\\d+(?:\\.\\d+|(?=\\s*[:\\]]))',
  yearFirstDate: `${YEAR}[-/.](?:0?[1-9]|1[0-2])(?:[-/.]\\d\\d?)?`,
  yearLastDate: `\\d\\d?[/.](?:\\d\\d?[/.])?${YEAR}|\\d\\d/\\d\\d/\\d\\d`,
  chineseYear: `${YEAR} ?年`,
  monthAndYear: `${MONTH}(?: \\d\\d?(?:st|nd|rd|th)?)?,? ${YEAR}`,
  yearAfterPrepositionOrBracket: `(?<=\\b(?:in|as of|by|until) |^[^\\p{L}\\d]*\\[)${YEAR}`,
  wordForThePast: 'previously|originally|initially|formerly',
  pastRelease: '(?:initial|first|previous|earlier|original|old) (?:release|version)',
};
/** Any of `TIMES`, unless it is part of a longer name, such as a file's. */
const TIME = new RegExp(`(?<![a-z\\d_./-])(?:${Object.values(TIMES).join('|')})(?![a-z\\d_/-]|\\.[a-z])`, 'giu');

/**
 * Returns a test of whether the text at an offset tells of the past: it is in a changelog, on a line with a version or a
 * date, or marked with `HISTORY_COMMENT`. A date among the `live` spans follows the corpus, and so is not of the past.
 */
export function historyFinder(
  file: string,
  markdown: string,
  page: PageText,
): (offset: number, live?: Span[]) => boolean {
  if (HISTORY_FILE.test(file)) return () => true;
  const timesIn = ({ start, end }: Span): Span[] =>
    Array.from(page.text.slice(start, end).matchAll(TIME), ({ index, 0: { length } }) => ({
      start: start + index,
      end: start + index + length,
    }));
  // A page's title may name the version that it describes.
  const sections = page.headings.flatMap((heading, index): Span[] => {
    const isHistory = HISTORY_HEADING.test(page.text.slice(heading.start, heading.end)) || timesIn(heading).length > 0;
    const next = page.headings.slice(index + 1).find(({ depth }) => depth <= heading.depth);
    const isTitle = index === 0 && (heading.depth === 1 || !next) && timesIn(heading).length > 0;
    return isHistory && !isTitle ? [{ start: heading.start, end: next?.start ?? markdown.length }] : [];
  });
  const fixed = [...sections, ...markedSpans(markdown, page)];
  return (offset, live = []) =>
    fixed.some((span) => contains(span, offset)) ||
    timesIn(entryAt(offset, markdown)).some(
      (time) => !live.some(({ start, end }) => start < time.end && end > time.start),
    );
}

/**
 * The line at an offset. If it is indented under a list's item, the span starts at that item, which may hold the date. A
 * paragraph is often one long line, so there a date in a later sentence does not count.
 */
function entryAt(offset: number, markdown: string): Span {
  const lineStart = (at: number): number => (at <= 0 ? 0 : markdown.lastIndexOf('\n', at - 1) + 1);
  const lineEnd = `${markdown}\n`.indexOf('\n', offset);
  let start = lineStart(offset);
  while (start > 0 && /^[ \t]+\S/.test(markdown.slice(start, lineEnd))) start = lineStart(start - 1);
  const isItemOrRow = /^([-*+]|\d+[.)]) |^\|/.test(markdown.slice(start, lineEnd));
  if (isItemOrRow) return { start, end: lineEnd };
  const nextSentence = markdown.slice(offset, lineEnd).search(/[.!?] +\p{Lu}\p{Ll}*\s\p{Ll}|。/u);
  return { start: lineStart(offset), end: nextSentence === -1 ? lineEnd : offset + nextSentence };
}

/** The comment marks its own line or, if it stands alone, the block that follows it. */
function markedSpans(markdown: string, { regions }: PageText): Span[] {
  const marked = /^[ \t>]*<!--\s*historical\s*-->\s*\n(?<block>.+(?:\r?\n.*\S.*)*)|^.*<!--\s*historical\s*-->.*/dgm;
  return Array.from(markdown.matchAll(marked), ({ index, 0: { length } }) => {
    const code = regions.find(({ kind, start }) => kind === 'code' && start > index && start < index + length);
    return { start: index, end: code?.end ?? index + length };
  });
}
