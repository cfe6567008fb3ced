import { visit } from 'unist-util-visit';
import { withLf } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { Position } from '../../dataset/text/position.ts';
import { parseMarkdown } from './markdown/document.ts';
import type { Template } from './template/compile.ts';
import type { Span } from './typed-numbers/statements.ts';

/** The kind of text that surrounds a marker, which decides how the marker's content is escaped. */
export type MarkerContext = 'code' | 'table' | 'html' | 'text';

/** One `<!-- datasheet TEMPLATE -->…<!-- /datasheet -->` in a file. */
export interface MarkerPair extends Span {
  place: Position;
  template: Template;
  /** The text between the two markers. */
  content: Span;
  context: MarkerContext;
}

const MARKER = /(?<!\\)<!--\s*(?:\/datasheet\s*|datasheet\s+([\s\S]*?))-->/g;
export const CLOSING_MARKER = '<!-- /datasheet -->';

export function openingMarker(template: string): string {
  return `<!-- datasheet ${template} -->`;
}

export function isMarkdownFile(path: string): boolean {
  return /\.(md|markdown|mdown|mkd|mdx|qmd|rmd)$|(^|\/)readme$/i.test(path);
}

export function isHtmlFile(path: string): boolean {
  return /\.(html?|xhtml)$/i.test(path);
}

/** Finds the markers outside code. Throws if one has no partner. */
export function markerPairs(file: string, text: string): MarkerPair[] {
  const found = [...text.matchAll(MARKER)];
  if (found.length === 0) return [];
  const contextAt = isHtmlFile(file) ? (): MarkerContext => 'html' : contextFinder(text);
  const markers = found.filter(({ index }) => contextAt(index) !== 'code');
  const pairs: MarkerPair[] = [];
  for (let [open, close] = markers.splice(0, 2); open; [open, close] = markers.splice(0, 2)) {
    const place = { file, line: withLf(text.slice(0, open.index)).split('\n').length };
    if (open[1] === undefined) {
      const message = `This marker closes nothing. Delete it, or add \`${openingMarker('{{…}}')}\` before it.`;
      throw new DatasheetError('bad-template', message, place);
    }
    if (!close || close[1] !== undefined) throw neverClosed(place);
    pairs.push({
      place,
      template: { file, text: '\n'.repeat(place.line - 1) + withLf(open[1]).trim() },
      start: open.index,
      content: { start: open.index + open[0].length, end: close.index },
      end: close.index + close[0].length,
      context: contextAt(open.index),
    });
  }
  return pairs;
}

export function neverClosed(place: Position): DatasheetError {
  return new DatasheetError('bad-template', `This marker is never closed. Add \`${CLOSING_MARKER}\` after it.`, place);
}

/** Returns the text of the line before `offset`, or the end of it if the line is long. */
export function lineBefore(text: string, offset: number): string {
  return /[^\r\n\uFEFF]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? '';
}

/** Whether Markdown would take a comment after `lead` for the start of a block of raw HTML. */
export function startsHtmlBlock(lead: string): boolean {
  return /^[\s>]*([-*+] |\d+[.)] )?\s*$/.test(lead);
}

/** Returns a function that gives the Markdown context at an offset in `text`. */
function contextFinder(text: string): (offset: number) => MarkerContext {
  const shift = Number(text.startsWith('\uFEFF'));
  const ranges: [number, number, MarkerContext][] = [];
  visit(parseMarkdown(text.slice(shift)), ({ type, position }, _, parent) => {
    const isHtmlBlock = type === 'html' && ['root', 'blockquote', 'listItem'].includes(parent?.type ?? '');
    let context: MarkerContext | undefined;
    if (['code', 'inlineCode', 'yaml'].includes(type)) context = 'code';
    else if (type === 'table') context = 'table';
    else if (isHtmlBlock) context = 'html';
    if (context) ranges.push([(position?.start.offset ?? 0) + shift, (position?.end.offset ?? 0) + shift, context]);
  });
  return (offset) => ranges.findLast(([start, end]) => offset >= start && offset < end)?.[2] ?? 'text';
}
