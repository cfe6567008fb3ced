import type { Link, PhrasingContent } from 'mdast';
import { findAddresses } from '../../../dataset/text/addresses.ts';

/** Text that GitHub would turn into a link, or into mathematics, even when it is escaped. */
const AUTOLINKED = /www\.|:\/\/|[\w.+-]@[\w-]+\.|mailto:|xmpp:/i;
const MATHEMATICS = /\$.*\$/;

/**
 * Puts a value on one line, so that it cannot end a table row, and replaces control characters that could reorder or
 * hide text.
 */
export function oneLine(value: string): string {
  if (/^[!-~]*$/.test(value)) return value;
  return value
    .replace(/[\t-\r\u2028\u2029 ]+/g, ' ')
    .replace(/[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069\uFDD0\uFDD1]/gu, '\uFFFD')
    .trim();
}

export function text(value: string): PhrasingContent {
  return { type: 'text', value };
}

/**
 * Makes nodes that display a value literally. A word that GitHub would turn into a link or mathematics becomes a code
 * span.
 */
export function plain(value: string): PhrasingContent[] {
  const line = oneLine(value);
  const hasMathematics = MATHEMATICS.test(line);
  if (!hasMathematics && !AUTOLINKED.test(line)) return [text(line)];
  return line
    .split(/( )/)
    .flatMap((word) => (AUTOLINKED.test(word) || (hasMathematics && word.includes('$')) ? code(word) : text(word)));
}

/**
 * Makes a code span. In a table, a code span cannot contain a backslash followed by a pipe, so such a pipe is put
 * outside the span.
 */
export function code(value: string): PhrasingContent[] {
  return oneLine(value)
    .split(/(?<=\\)(\|)/)
    .flatMap((part, index) => (part === '' ? [] : index % 2 === 1 ? text(part) : { type: 'inlineCode', value: part }));
}

/** Makes nodes for a short text of the maintainer's, in which `code spans` are the only markup. */
export function withCodeSpans(value: string): PhrasingContent[] {
  return value
    .split(/`([^`]+)`/)
    .flatMap((part, index) => (index % 2 === 1 ? code(part) : withEndSpaces(part, plain(part))));
}

/** Puts the spaces at the ends of `source` round the nodes that were made from it, which have lost them. */
export function withEndSpaces(source: string, nodes: PhrasingContent[]): PhrasingContent[] {
  return [text(/^\s/.test(source) ? ' ' : ''), ...nodes, text(/\S\s+$/.test(source) ? ' ' : '')];
}

export function commaSeparated(parts: PhrasingContent[][]): PhrasingContent[] {
  return joined(parts, () => text(', '));
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\/[^\s/]\S*$/i.test(url);
}

/** Makes a link to a web URL or an email address. For any other target, returns the label as plain text. */
export function link(target: string | null, label: string): PhrasingContent[] {
  const url = oneLine(target ?? '');
  if (isWebUrl(url)) return [linkTo(url, label)];
  const [address] = findAddresses(url);
  return address?.start === 0 && address.end === url.length ? [linkTo(`mailto:${url}`, label)] : plain(label);
}

/** Makes a relative link to a file in the dataset. */
export function fileLink(path: string, label: string): Link {
  return linkTo(path.split('/').map(encodeURIComponent).join('/'), label);
}

function linkTo(url: string, label: string): Link {
  return { type: 'link', url, children: [text(oneLine(label))] };
}

export function joined(parts: PhrasingContent[][], separator: (index: number) => PhrasingContent): PhrasingContent[] {
  if (parts.length === 1) return parts[0] ?? [];
  return parts.flatMap((part, index) => (index === 0 ? part : [separator(index), ...part]));
}

/**
 * Merges adjacent text nodes, so that they are escaped together, and adjacent code spans, which Markdown cannot write
 * side by side. Drops empty ones.
 */
export function tidy<Node extends { type: string; value?: string }>(nodes: Node[]): Node[] {
  if (nodes.length === 1 && nodes[0]?.value !== '') return nodes;
  const result: Node[] = [];
  for (const node of nodes) {
    const last = result.at(-1);
    const isLiteral = node.type === 'text' || node.type === 'inlineCode';
    if (isLiteral && last?.type === node.type)
      result[result.length - 1] = { ...last, value: `${last.value}${node.value}` };
    else if (!isLiteral || node.value !== '') result.push(node);
  }
  return result;
}
