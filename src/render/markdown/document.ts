import type { Root } from 'mdast';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import remarkParse from 'remark-parse';
import remarkStringify, { type Options } from 'remark-stringify';
import { unified } from 'unified';
import { visit } from 'unist-util-visit';
import { MARKER } from '../../model/plan.ts';
import { fillSlots } from './fill-slots.ts';
import { quickTable } from './quick-table.ts';
import type { Slots } from './slots.ts';

/** Prettier leaves Markdown in this style alone. */
const STYLE: Options = { bullet: '-', emphasis: '_', strong: '*', rule: '-', listItemIndent: 'one', fences: true };
/** A single dollar sign is more often a price. */
const MATHS = { singleDollarTextMath: false };
const ALERT = /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/i;

const parser = unified().use(remarkParse).use(remarkFrontmatter).use(remarkGfm).use(remarkMath, MATHS).freeze();

export function parseMarkdown(markdown: string): Root {
  return parser.parse(markdown);
}

export interface Finish {
  slots: Slots;
  /** What to edit in place of the generated file. */
  editInstead: string;
  /** In a padded table, one longer value rewrites every row. */
  padTables: boolean;
}

/** A parsed template → the bytes of a generated document, with its values in and its marker on. */
export function finishDocument(root: Root, { slots, editInstead, padTables }: Finish): string {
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
    .use(remarkGfm, { tablePipeAlign: padTables, stringLength: padTables ? columnsOf : undefined });
  const write = (...children: Root['children']): string => writer.stringify({ type: 'root', children });
  return write(...root.children.map((node) => (node.type === 'table' && !padTables ? quickTable(node, write) : node)));
}

/** string-width builds its Unicode tables as it loads, which most datasheets can spare. */
function columnsOf(cell: string): number {
  return /^[ -~—–]*$/.test(cell)
    ? cell.length
    : (require('string-width') as typeof import('string-width')).default(cell);
}

/** GitHub's `> [!NOTE]` is plain text to remark, which would escape its bracket. */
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
