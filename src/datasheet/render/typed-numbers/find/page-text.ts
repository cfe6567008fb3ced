import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';
import { type Span, spanOf } from '../statements.ts';

/** What a reader sees of a page. Every character has the same offset as in the page's source. */
export interface PageText {
  /** The source with spaces in place of its markup, and `BLOCK_END` where a paragraph, a cell or a line of code ends. */
  text: string;
  /** The parts that are not Markdown prose. A span of code includes its backticks. */
  regions: (Span & { kind: 'html' | 'code' | 'inlineCode' })[];
  /** The Markdown and HTML tables, as rows of cells. */
  tables: Span[][][];
  lists: Span[];
  headings: (Span & { depth: number })[];
}

export const BLOCK_END = '\f';

const HIDDEN_IN_HTML = /<!--[\s\S]*?-->|<(script|style|textarea|sup)\b[\s\S]*?<\/\1>|<[^>]*>|&#?\w+;/gi;
const BLOCK_TAG = /^<\/?(t[dhr]|li|p|div|summary|d[dt])\b/i;
const LINE_TAG = /^<(br|\/h\d)\b/i;

export function pageText(root: Root, markdown: string): PageText {
  const characters = markdown.replace(/[^\n]/g, ' ').split('');
  const page: Omit<PageText, 'text'> = { regions: [], tables: [], lists: [], headings: [] };
  const show = (start: number, text: string): void => {
    for (let index = 0; index < text.length; index++) characters[start + index] = text.charAt(index);
  };

  visit(root, (node) => {
    const span = spanOf(node);
    const source = markdown.slice(span.start, span.end);
    if (node.type === 'link' && !source.startsWith('[')) return 'skip';
    if (node.type === 'text') show(span.start, source.replace(/&#?\w+;|\\(?=\p{P})/gu, blanked));
    else if (node.type === 'inlineCode') show(span.start, source.replaceAll('`', ' '));
    else if (node.type === 'code')
      show(span.start, source.replace(/^\s*[`~]{3}.*/gm, blanked).replaceAll('\n', BLOCK_END));
    else if (node.type === 'html') show(span.start, source.replace(HIDDEN_IN_HTML, inPlaceOfTag));
    else if (node.type === 'table') page.tables.push(node.children.map((row) => row.children.map(spanOf)));
    else if (node.type === 'list') page.lists.push(span);
    else if (node.type === 'heading') page.headings.push({ ...span, depth: node.depth });

    if (node.type === 'html' || node.type === 'code' || node.type === 'inlineCode')
      page.regions.push({ ...span, kind: node.type });
    // A marker or a new number in the text of a link such as `[200 tasks]` would part it from its definition.
    if (node.type === 'linkReference' && node.referenceType !== 'full') page.regions.push({ ...span, kind: 'code' });
    if (node.type === 'html')
      for (const code of elements(markdown, 'pre|code', span)) page.regions.push({ ...code, kind: 'code' });
    if (node.type === 'tableCell' && source.startsWith('|')) characters[span.start] = BLOCK_END;
    else if (['paragraph', 'heading', 'tableRow', 'code'].includes(node.type)) characters[span.end] = BLOCK_END;
    return undefined;
  });

  const whole = { start: 0, end: markdown.length };
  for (const table of elements(markdown, 'table', whole))
    page.tables.push(elements(markdown, 'tr', table).map((row) => elements(markdown, 't[dh]', row)));
  for (const heading of elements(markdown, 'h[1-6]', whole))
    page.headings.push({ ...heading, depth: Number(markdown[heading.start + 2]) });
  page.headings.sort((a, b) => a.start - b.start);
  return { ...page, text: characters.join('') };
}

/** Returns spaces in place of a text, and keeps its line breaks, so that no offset or line number changes. */
function blanked(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** A tag that ends a line becomes a semicolon, which ends a phrase and not a sentence. */
function inPlaceOfTag(tag: string): string {
  const sign = BLOCK_TAG.test(tag) ? BLOCK_END : LINE_TAG.test(tag) ? ';' : ' ';
  return sign + blanked(tag.slice(1));
}

/** Finds the HTML elements that have one of some names, within a part of the page. */
function elements(markdown: string, names: string, { start, end }: Span): Span[] {
  return Array.from(
    markdown.slice(start, end).matchAll(new RegExp(`<(${names})\\b[\\s\\S]*?</\\1>`, 'gi')),
    ({ index, 0: { length } }) => ({ start: start + index, end: start + index + length }),
  );
}
