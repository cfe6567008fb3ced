import { posix } from 'node:path';
import type { Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { DatasheetError } from '../model/failure.ts';
import { isWithin } from '../model/plan.ts';
import type { Position } from '../model/position.ts';
import { withLf } from '../model/text.ts';
import { type Finding, finding } from '../report/finding.ts';
import { parseMarkdown, stringifyMarkdown } from './markdown/document.ts';
import { fillSlots } from './markdown/fill-slots.ts';
import type { Engine } from './template/engine.ts';

const MARKER = /(?<!\\)<!--\s*(?:\/datasheet\s*|datasheet\s+([\s\S]*?))-->/g;

/** The kind of Markdown that surrounds a marker, which decides how the marker's content is escaped. */
type MarkerContext = 'code' | 'table' | 'html' | 'text';

/** Refills each `<!-- datasheet TEMPLATE -->…<!-- /datasheet -->` in a file, and changes nothing else. */
export function refill(
  file: string,
  text: string,
  engine: Engine,
  outputs: string[],
): { text: string; findings: Finding[] } {
  const contextAt = contextFinder(text);
  const markers = [...text.matchAll(MARKER)].filter(({ index }) => contextAt(index) !== 'code');
  const lineAt = (offset: number): number => withLf(text.slice(0, offset)).split('\n').length;
  const findings: Finding[] = [];
  let result = '';
  let copiedUpTo = 0;

  for (let [open, close] = markers.splice(0, 2); open; [open, close] = markers.splice(0, 2)) {
    const place = { file, line: lineAt(open.index) };
    if (open[1] === undefined)
      throw new DatasheetError(
        'bad-template',
        'This marker closes nothing. Delete it, or add `<!-- datasheet {{…}} -->` before it.',
        place,
      );
    if (!close || close[1] !== undefined) throw neverClosed(place);

    const root = parseMarkdown(engine.run({ file, text: '\n'.repeat(place.line - 1) + withLf(open[1]).trim() }));
    fillSlots(root, engine.slots);
    rebaseLinks(root, file, outputs);
    const start = open.index + open[0].length;
    const lead = /[^\r\n\uFEFF]*$/.exec(text.slice(Math.max(0, open.index - 200), open.index))?.[0] ?? '';
    const isAlone = /^[\s>]*$/.test(lead);
    const isInline = root.children.length <= 1 && root.children.every(({ type }) => type === 'paragraph');
    if (!isAlone && !isInline)
      throw new DatasheetError(
        'bad-template',
        'This marker prints a table or several paragraphs. Give it a line of its own.',
        place,
      );

    const old = withLf(text.slice(start, close.index));
    const isBlock = isAlone && (!isInline || /^[ \t]*\n/.test(old));
    // If the old content has another marker, or an inline marker spans paragraphs, the closing marker belongs to
    // a different pair. Refilling would delete the user's prose.
    if (/<!--[^>]*\{\{/.test(old) || (!isBlock && /\n[ \t>]*\n/.test(old))) throw neverClosed(place);
    const context = contextAt(open.index);
    if (!isBlock && context === 'html' && /^[\s>]*([-*+] |\d+[.)] )?\s*$/.test(lead)) {
      findings.push(
        finding(
          'embed-marker',
          'A comment that starts a line makes all of that line raw HTML, so links and bold on it stop working. Put a word before the marker.',
          place,
        ),
      );
    }
    const content = isBlock ? asBlock(root, lead) : asInline(root, context);
    result += text.slice(copiedUpTo, start) + content.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
    copiedUpTo = close.index;
  }
  if (copiedUpTo === 0) {
    const message =
      'This file is under `embed`, and has no marker. Add `<!-- datasheet {{records}} --><!-- /datasheet -->`.';
    findings.push(finding('embed-marker', message, { file }));
  }
  return { text: result + text.slice(copiedUpTo), findings };
}

function neverClosed(place: Position): DatasheetError {
  return new DatasheetError('bad-template', 'This marker is never closed. Add `<!-- /datasheet -->` after it.', place);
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

/** Writes content on lines of its own. `lead` is the marker's indent or `>` signs, which are repeated on each line. */
function asBlock(root: Root, lead: string): string {
  const lines = stringifyMarkdown(root, true).trimEnd().split('\n');
  return `\n${['', ...lines, ''].map((line) => (lead + line).trimEnd()).join('\n')}\n${lead}`;
}

function asInline(root: Root, context: MarkerContext): string {
  if (context === 'html')
    return textOf(root)
      .replace(/\s+/g, ' ')
      .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const [paragraph] = root.children;
  if (paragraph?.type !== 'paragraph') return '';
  if (context === 'text') return stringifyMarkdown(root, false).trim().replaceAll('\n', ' ');
  // Write the content as a one-cell table, so that pipes are escaped, and then strip the table syntax.
  const table: RootContent = {
    type: 'table',
    children: [{ type: 'tableRow', children: [{ type: 'tableCell', children: paragraph.children }] }],
  };
  return stringifyMarkdown({ type: 'root', children: [table] }, false)
    .replace(/ \|\n.*\n$/, '')
    .slice(2);
}

/**
 * Makes links to the outputs relative to `file`. Blocks write them relative to the dataset's folder, and `file` may be
 * elsewhere.
 */
function rebaseLinks(root: Root, file: string, outputs: string[]): void {
  visit(root, (node) => {
    if (!('url' in node) || !outputs.some((output) => isWithin(node.url, output))) return;
    if (!file.startsWith('../')) node.url = posix.relative(posix.dirname(`/${file}`), `/${node.url}`);
  });
}
