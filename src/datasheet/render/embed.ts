import { posix } from 'node:path';
import type { Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { withLf } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { parseMarkdown, stringifyMarkdown } from './markdown/document.ts';
import { fillSlots } from './markdown/fill-slots.ts';
import { isHtmlFile, lineBefore, type MarkerContext, markerPairs, neverClosed, startsHtmlBlock } from './markers.ts';
import type { Template } from './template/compile.ts';
import type { Engine } from './template/engine.ts';
import type { Span } from './typed-numbers/statements.ts';
import { numbersToUpdate, requireNumber } from './update-markers.ts';

const STARTS_LINE =
  'A comment that starts a line makes all of that line raw HTML, so links and bold on it stop working. Put a word before the marker.';

/** Refills each `<!-- datasheet TEMPLATE -->…<!-- /datasheet -->` in a file, and changes nothing else. */
export function refill(
  file: string,
  text: string,
  engine: Engine,
  outputs: string[],
): { text: string; findings: Finding[] } {
  const findings: Finding[] = [];
  let result = '';
  let copiedUpTo = 0;
  const replace = ({ start, end }: Span, filled: string): void => {
    result += text.slice(copiedUpTo, start) + filled;
    copiedUpTo = end;
  };
  const run = (template: Template): Root => {
    const root = parseMarkdown(engine.run(template));
    fillSlots(root, engine.slots);
    return root;
  };

  for (const pair of markerPairs(file, text)) {
    const { place, template, start, content, context } = pair;
    const numbers = numbersToUpdate(pair, text);
    for (const number of numbers ?? []) replace(number, requireNumber(textOf(run(number.template)), pair));
    if (numbers) continue;

    const root = run(template);
    rebaseLinks(root, file, outputs);
    const lead = lineBefore(text, start);
    const isAlone = /^[\s>]*$/.test(lead);
    const isInline = root.children.length <= 1 && root.children.every(({ type }) => type === 'paragraph');
    if (!isAlone && !isInline) {
      const message = 'This marker prints a table or several paragraphs. Give it a line of its own.';
      throw new DatasheetError('bad-template', message, place);
    }

    const old = withLf(text.slice(content.start, content.end));
    const isBlock = isAlone && (!isInline || /^[ \t]*\n/.test(old));
    // If the old content has another marker, or an inline marker spans paragraphs, the closing marker belongs to
    // a different pair. Refilling would delete the user's prose.
    if (/<!--[^>]*\{\{/.test(old) || (!isBlock && /\n[ \t>]*\n/.test(old))) throw neverClosed(place);
    if (!isBlock && context === 'html' && !isHtmlFile(file) && startsHtmlBlock(lead))
      findings.push(finding('embed-marker', STARTS_LINE, place));

    const asLines = isHtmlFile(file) ? asHtml : asBlock;
    const filled = isBlock ? asLines(root, lead) : asInline(root, context);
    replace(content, filled.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'));
  }
  return { text: result + text.slice(copiedUpTo), findings };
}

/** Writes content on lines of its own in an HTML file. A lone paragraph stays bare, since it may stand inside a `<p>`. */
function asHtml(root: Root, lead: string): string {
  const { micromark } = require('micromark') as typeof import('micromark');
  const { gfm, gfmHtml } = require('micromark-extension-gfm') as typeof import('micromark-extension-gfm');
  const options = { extensions: [gfm()], htmlExtensions: [gfmHtml()], allowDangerousHtml: true };
  const html = micromark(stringifyMarkdown(root, false), options).trim();
  return `\n${root.children.length === 1 ? html.replace(/^<p>(.*)<\/p>$/s, '$1') : html}\n${lead}`;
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
