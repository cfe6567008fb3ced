import type { Root } from 'mdast';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import remarkParse from 'remark-parse';
import remarkStringify, { type Options } from 'remark-stringify';
import { unified } from 'unified';
import { visit } from 'unist-util-visit';
import { MARKER } from '../../../dataset/config/output-files.ts';
import { fillSlots } from './fill-slots.ts';
import { quickTable } from './quick-table.ts';
import type { Slots } from './slots.ts';

/** The Markdown style that Prettier uses, so that running Prettier does not change the outputs. */
const STYLE: Options = { bullet: '-', emphasis: '_', strong: '*', rule: '-', listItemIndent: 'one', fences: true };
/** Only `$$` starts mathematics, because a single dollar sign is more often a price. */
const MATHS = { singleDollarTextMath: false };
const ALERT = /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/i;

const parser = unified().use(remarkParse).use(remarkFrontmatter).use(remarkGfm).use(remarkMath, MATHS).freeze();

export function parseMarkdown(markdown: string): Root {
  return parser.parse(markdown);
}

interface FinishOptions {
  slots: Slots;
  /** What the "Do not edit" comment tells the reader to change instead. */
  editInstead: string;
  /** Whether to align table columns with spaces. The drawback is that one longer value then changes every row. */
  padTables: boolean;
}

/** Turns a parsed template into the final Markdown: fills in the values and adds the "Do not edit" comment. */
export function finishDocument(root: Root, { slots, editInstead, padTables }: FinishOptions): string {
  keepAlerts(root);
  fillSlots(root, slots);
  const marker = `<!-- ${MARKER}. Do not edit: change ${editInstead}, then run \`datasheet\`. -->`;
  root.children.splice(root.children[0]?.type === 'yaml' ? 1 : 0, 0, { type: 'html', value: marker });
  return stringifyMarkdown(root, padTables);
}

export function stringifyMarkdown(root: Root, padTables: boolean): string {
  const writer = unified()
    .use(remarkStringify, STYLE)
    .use(remarkFrontmatter)
    .use(remarkMath, MATHS)
    .use(remarkGfm, { tablePipeAlign: padTables, stringLength: padTables ? displayWidth : undefined });
  const write = (...children: Root['children']): string => writer.stringify({ type: 'root', children });
  return write(...root.children.map((node) => (node.type === 'table' && !padTables ? quickTable(node, write) : node)));
}

/**
 * Returns a cell's display width. string-width is slow to load, so it is required only for a cell with unusual
 * characters.
 */
function displayWidth(cell: string): number {
  return /^[ -~—–]*$/.test(cell)
    ? cell.length
    : (require('string-width') as typeof import('string-width')).default(cell);
}

/**
 * Turns GitHub's alert syntax, such as `> [!NOTE]`, into raw HTML nodes, because remark would escape the bracket in
 * text.
 */
function keepAlerts(root: Root): void {
  visit(root, 'blockquote', ({ children: [paragraph] }) => {
    if (paragraph?.type !== 'paragraph') return;
    const [first] = paragraph.children;
    const alert = first?.type === 'text' && ALERT.exec(first.value)?.[0];
    if (alert)
      paragraph.children.splice(
        0,
        1,
        { type: 'html', value: alert },
        { type: 'text', value: first.value.slice(alert.length) },
      );
  });
}
