// The `modify` of jsonc-parser reformats the lines around an edit, and moves or deletes the comments beside it. So the
// library only finds the places, and the text is spliced here.

import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { Path } from '../../dataset/config/edit-yaml.ts';
import { lineStart, spliced } from '../../dataset/text/splice.ts';

/** Sets a key of an object, or deletes it if `value` is undefined. The JSON may have comments and trailing commas. */
export function editJson(text: string, path: Path, value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true }) as Node;
  const old = findNodeAtLocation(root, path);
  const object = findNodeAtLocation(root, path.slice(0, -1)) as Node;
  const entries = object.children ?? [];
  if (value === undefined) return old?.parent ? withoutEntry(text, entries, old.parent) : text;

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = `\n${unit.repeat(path.length)}`;
  const json = JSON.stringify(value, null, unit).replaceAll('\n', newLine);
  if (old) return spliced(text, old.offset, endOf(old), json);

  const [last, close] = [entries.at(-1), endOf(object) - 1];
  const hasLastComma = last !== undefined && commaAfter(text, last) !== undefined;
  const end = text.slice(0, close).trimEnd().length;
  const entry = `${newLine}${JSON.stringify(path.at(-1))}: ${json}${hasLastComma ? ',' : ''}`;
  const closing = !last && lineStart(text, close) <= end ? `\n${unit.repeat(path.length - 1)}` : '';
  const edited = spliced(text, end, end, entry + closing);
  return last && !hasLastComma ? spliced(edited, endOf(last), endOf(last), ',') : edited;
}

/** Deletes an entry with the comma after it, or else the comma before it. */
function withoutEntry(text: string, entries: Node[], entry: Node): string {
  const start = text.slice(0, entry.offset).trimEnd().length;
  const comma = commaAfter(text, entry);
  if (comma !== undefined) return spliced(text, start, comma + 1);
  const previous = entries.at(-2);
  const commaBefore = previous && commaAfter(text, previous);
  const edited = spliced(text, start, endOf(entry));
  return commaBefore === undefined ? edited : spliced(edited, commaBefore, commaBefore + 1);
}

/** Returns the offset of the comma that follows a node, if one does. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
