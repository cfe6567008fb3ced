import { type Document, isMap, isNode, isSeq, parseDocument, stringify } from 'yaml';
import { withLf } from '../text/decode.ts';

/** Returns the config's text with an item added to the top-level list `key`. Comments and layout are kept. */
export function withListItem(original: string, key: string, item: string): string {
  const text = withLf(original);
  const document = parseDocument(text);
  const list = document.get(key, true);
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  const insert = (at: number, addition: string): string => text.slice(0, at) + addition + text.slice(at);

  let edited: string;
  if (isSeq(list) && isNode(last) && last.range && list.flow)
    edited = insert(last.range[1], `, ${JSON.stringify(item)}`);
  else if (isNode(last) && last.range) {
    const indent = /^ */.exec(text.slice(text.lastIndexOf('\n', last.range[0]) + 1))?.[0];
    const lineEnd = `${text}\n`.indexOf('\n', last.range[1]);
    edited = insert(lineEnd, `\n${indent}- ${stringify(item, { lineWidth: 0 }).trim()}`);
  } else if (!canAppendKey(document, text, key)) {
    document.set(key, [item]);
    edited = document.toString({ lineWidth: 0 });
  } else edited = text.replace(/[^\n]$/, '$&\n') + stringify({ [key]: [item] }, { lineWidth: 0 });
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

/** Returns the config's text with entries added to the top-level map `key`. Comments are kept. */
export function withMapEntries(original: string, key: string, entries: Record<string, unknown>): string {
  const text = withLf(original);
  const document = parseDocument(text);
  let edited: string;
  if (!canAppendKey(document, text, key)) {
    if (!isMap(document.get(key))) document.set(key, document.createNode({}));
    for (const [name, value] of Object.entries(entries)) document.setIn([key, name], value);
    edited = document.toString({ lineWidth: 0 });
  } else edited = text.replace(/[^\n]$/, '$&\n') + stringify({ [key]: entries }, { lineWidth: 0 });
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

/** Whether `key` can be added by appending text: it is new, the file is not a `{…}` map, and no `...` line ends it. */
function canAppendKey(document: Document, text: string, key: string): boolean {
  const isFlowMap = isMap(document.contents) && document.contents.flow;
  return !document.has(key) && !isFlowMap && !/^\.\.\./m.test(text);
}
