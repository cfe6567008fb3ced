import { isMap, isNode, isSeq, parseDocument, stringify } from 'yaml';
import { withLf } from '../model/text.ts';

/** A config's text with one more item in a top-level list. The maintainer's comments and layout stay. */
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
    const lead = /^ */.exec(text.slice(text.lastIndexOf('\n', last.range[0]) + 1))?.[0];
    edited = insert(`${text}\n`.indexOf('\n', last.range[1]), `\n${lead}- ${stringify(item, { lineWidth: 0 }).trim()}`);
  } else if (document.has(key) || (isMap(document.contents) && document.contents.flow) || /^\.\.\./m.test(text)) {
    document.set(key, [item]);
    edited = document.toString({ lineWidth: 0 });
  } else edited = text.replace(/[^\n]$/, '$&\n') + stringify({ [key]: [item] }, { lineWidth: 0 });
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

/** A config's text with more entries in a top-level map. The maintainer's comments stay. */
export function withMapEntries(original: string, key: string, entries: Record<string, unknown>): string {
  const text = withLf(original);
  const document = parseDocument(text);
  let edited: string;
  if (document.has(key) || (isMap(document.contents) && document.contents.flow) || /^\.\.\./m.test(text)) {
    if (!isMap(document.get(key))) document.set(key, document.createNode({}));
    for (const [name, value] of Object.entries(entries)) document.setIn([key, name], value);
    edited = document.toString({ lineWidth: 0 });
  } else edited = text.replace(/[^\n]$/, '$&\n') + stringify({ [key]: entries }, { lineWidth: 0 });
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}
