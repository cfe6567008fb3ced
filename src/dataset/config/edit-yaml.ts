// Changes a value in YAML that the user wrote. Every such change goes through this file.

import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { withLf } from '../text/decode.ts';
import { lineEnd, lineStart, spliced } from '../text/splice.ts';

export type Path = (string | number)[];

/** Sets the value at `path`, or deletes it if there is no `value`. A new item of a list must be its last. */
export interface YamlEdit {
  path: Path;
  value?: unknown;
}

const STYLE = { lineWidth: 0 };

/**
 * Makes an edit, and leaves the rest of the text as it is. Where the layout forbids that, the result is that of
 * `rewriteYaml`. `version` is that of the YAML reader for which new values are quoted.
 */
export function editYaml(original: string, edit: YamlEdit, version: '1.1' | '1.2' = '1.2'): string {
  const text = withLf(original);
  const document = parse(text);
  const inPlace =
    edit.value === undefined ? withoutEntry(text, document, edit.path) : withEntry(text, document, edit, version);
  apply(document, edit);
  const edited = inPlace !== undefined && hasSameData(parse(inPlace), document) ? inPlace : document.toString(STYLE);
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

/**
 * Makes any number of edits, in order, and writes the document afresh. Comments stay, but spacing may change. A
 * document that is a list gets a dash for each item, and no end marker, so that lines can be appended to it.
 */
export function rewriteYaml(text: string, edits: YamlEdit[]): string {
  const document = parse(text);
  for (const edit of edits) apply(document, edit);
  if (isSeq(document.contents)) {
    document.contents.flow = false;
    if (document.directives) document.directives.docEnd = false;
  }
  return document.toString(STYLE);
}

function parse(text: string): Document {
  return parseDocument(text, { merge: true });
}

function apply(document: Document, { path, value }: YamlEdit): void {
  if (value === undefined) document.deleteIn(path);
  else document.setIn(path, value);
}

function hasSameData(edited: Document, expected: Document): boolean {
  return edited.errors.length === 0 && isDeepStrictEqual(edited.toJS() ?? {}, expected.toJS());
}

function withEntry(
  text: string,
  document: Document,
  { path, value }: YamlEdit,
  version: '1.1' | '1.2',
): string | undefined {
  const [parentPath, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = document.getIn(parentPath, true);
  const entry = typeof key === 'number' ? [value] : { [key]: value };
  const lines = stringify(entry, { ...STYLE, version }).slice(0, -1);
  if (parentPath.length === 0 && !document.has(key)) return `${text.replace(/[^\n]$/, '$&\n')}${lines}\n`;
  if (!isCollection(parent) || !parent.range) return undefined;

  const last = rangeOf(parent.items.at(-1));
  // An empty `[]` or `{}` gives way to lines.
  if (!last) return withEntry(text, document, { path: parentPath, value: entry }, version);
  if (parent.flow) return isSeq(parent) ? spliced(text, last.end, last.end, `, ${lines.slice(2)}`) : undefined;

  const indent = ' '.repeat(parent.range[0] - lineStart(text, parent.range[0]));
  const indented = lines.replace(/\n(?=.)/g, `\n${indent}`);
  const old = rangeOf(parent.items[indexIn(parent, key)]);
  const end = lineEnd(text, (old ?? last).end);
  if (!old) return spliced(text, end, end, `\n${indent}${indented}`);
  // The comment after an empty value is about its key, so it stays.
  const [, comment = ''] = /^[^#\n]*:(?: +(?:\[\]|\{\}))?( +#.*)$/.exec(text.slice(old.start, end)) ?? [];
  return spliced(
    text,
    old.start,
    end,
    indented.replace(/(?=\n)/, () => comment),
  );
}

function withoutEntry(text: string, document: Document, path: Path): string | undefined {
  const parent = document.getIn(path.slice(0, -1), true);
  const item = isCollection(parent) ? rangeOf(parent.items[indexIn(parent, path.at(-1))]) : undefined;
  if (!item || !isCollection(parent)) return undefined;
  const [before, after] = [text.slice(0, item.start), text.slice(item.end)];
  if (parent.flow)
    return /^\s*,/.test(after) ? before + after.replace(/^\s*,[ \t]*/, '') : before.replace(/,[ \t]*$/, '') + after;

  const edited = spliced(text, lineStart(text, item.start), lineEnd(text, item.end) + 1);
  const owner = document.getIn(path.slice(0, -2), true);
  if (parent.items.length > 1 || path.length === 1 || !isMap(owner)) return edited;
  // A key with nothing under it would be read as null.
  const afterColon = text.indexOf(':', rangeOf(owner.items[indexIn(owner, path.at(-2))]?.key)?.end) + 1;
  return spliced(edited, afterColon, afterColon, isSeq(parent) ? ' []' : ' {}');
}

function indexIn(parent: YAMLMap | YAMLSeq, key: string | number | undefined): number {
  return isMap(parent) ? parent.items.findIndex((item) => isScalar(item.key) && item.key.value === key) : Number(key);
}

/** Where a list's item or a map's entry is in the text. */
function rangeOf(item: unknown): { start: number; end: number } | undefined {
  const [first, last] = isPair(item) ? [item.key, item.value] : [item, item];
  if (!isNode(first) || !isNode(last) || !first.range || !last.range) return undefined;
  // The range of a block map or list can take in the comments that follow it.
  const inner = isCollection(last) && !last.flow ? rangeOf(last.items.at(-1)) : undefined;
  return { start: first.range[0], end: inner?.end ?? last.range[1] };
}
