import type { Definition, PhrasingContent, Root, TableCell } from 'mdast';
import { visit } from 'unist-util-visit';
import { stringifyMarkdown } from '../../render/markdown/document.ts';
import { cellText } from '../../render/typed-numbers/tables.ts';

const KEPT_IN_CELLS = ['text', 'emphasis', 'strong', 'delete', 'inlineCode', 'link', 'linkReference'];

export function isPlain(cell: TableCell | undefined): boolean {
  return cell?.children.every(({ type }) => type === 'text') ?? true;
}

export function isCode(cell: TableCell | undefined): boolean {
  return cell?.children.length === 1 && cell.children[0]?.type === 'inlineCode';
}

/**
 * Whether a live table could print the cell as it is. It cannot print HTML, images or footnotes. A `-->` would end the
 * marker that holds the table, and a final backslash the string that holds the cell.
 */
export function canKeep(cell: TableCell): boolean {
  const isKept = (node: PhrasingContent): boolean =>
    KEPT_IN_CELLS.includes(node.type) && (!('children' in node) || node.children.every(isKept));
  return cell.children.every(isKept) && !/-->|\\$/.test(cellText(cell));
}

/**
 * Returns a function that gives a cell's Markdown. A link such as `[name]` is written out in full, because a template
 * does not see the page's definitions.
 */
export function cellWriter(root: Root): (cell: TableCell | undefined) => string {
  const definitions = new Map<string, Definition>();
  visit(root, 'definition', (node) => {
    if (!definitions.has(node.identifier)) definitions.set(node.identifier, node);
  });
  const withFullLinks = (node: PhrasingContent): PhrasingContent => {
    if (!('children' in node)) return node;
    const children = node.children.map(withFullLinks);
    if (node.type !== 'linkReference') return { ...node, children };
    return { type: 'link', url: definitions.get(node.identifier)?.url ?? '', children };
  };
  return (cell) => {
    const children = cell?.children.map(withFullLinks) ?? [];
    return stringifyMarkdown({ type: 'root', children: [{ type: 'paragraph', children }] }, false).trim();
  };
}

/** Writes a text as a Handlebars string. */
export function literal(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}
