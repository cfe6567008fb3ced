import type { Link, PhrasingContent } from 'mdast';
import { findAddresses } from '../../model/addresses.ts';

/** What GitHub would link even when escaped, and what it would set as mathematics. */
const AUTOLINKED = /www\.|:\/\/|[\w.+-]@[\w-]+\.|mailto:|xmpp:/i;
const MATHEMATICS = /\$.*\$/;

/** A value on one line, so that it cannot end a table row, and without controls that reorder or hide text. */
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

/** A value that must read as typed. A word that would turn into a link is set as code. */
export function plain(value: string): PhrasingContent[] {
  const line = oneLine(value);
  const hasMathematics = MATHEMATICS.test(line);
  if (!hasMathematics && !AUTOLINKED.test(line)) return [text(line)];
  return line
    .split(/( )/)
    .flatMap((word) => (AUTOLINKED.test(word) || (hasMathematics && word.includes('$')) ? code(word) : text(word)));
}

/** In a table, a code span has no way to hold a backslash before a pipe, so that pipe stands outside. */
export function code(value: string): PhrasingContent[] {
  return oneLine(value)
    .split(/(?<=\\)(\|)/)
    .flatMap((part, index) => (part === '' ? [] : index % 2 === 1 ? text(part) : { type: 'inlineCode', value: part }));
}

/** The maintainer's short text, in which only `code spans` are markup. */
export function withCodeSpans(value: string): PhrasingContent[] {
  return value.split(/`([^`]+)`/).flatMap((part, index) => {
    if (index % 2 === 1) return code(part);
    return [text(/^\s/.test(part) ? ' ' : ''), ...plain(part), text(/\S\s+$/.test(part) ? ' ' : '')];
  });
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\/[^\s/]\S*$/i.test(url);
}

/** A link to a web page or an email address. Any other target gives the label alone. */
export function link(target: string | null, label: string): PhrasingContent[] {
  const url = oneLine(target ?? '');
  if (isWebUrl(url)) return [linkTo(url, label)];
  const [address] = findAddresses(url);
  return address?.start === 0 && address.end === url.length ? [linkTo(`mailto:${url}`, label)] : plain(label);
}

/** A link to a file of the dataset. */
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

/** Joins neighbouring texts, so that they are escaped as one, and neighbouring code spans, which cannot touch. */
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
