import { isMap, isSeq, parseDocument, Scalar } from 'yaml';
import { editYaml } from './edit-yaml.ts';

/** Returns the config's text with an item added to the top-level list `key`. */
export function withListItem(text: string, key: string, item: string): string {
  const document = parseDocument(text, { merge: true });
  const list = document.get(key);
  // The key may be absent, or take its items from an alias.
  if (!isSeq(list)) return editYaml(text, { path: [key], value: [...(document.toJS()?.[key] ?? []), item] });
  // Between brackets, a bare comma would split the item in two.
  const value = list.flow && list.items.length > 0 ? Object.assign(new Scalar(item), { type: 'QUOTE_DOUBLE' }) : item;
  return editYaml(text, { path: [key, list.items.length], value });
}

/** Returns the config's text with entries added to the top-level map `key`. */
export function withMapEntries(text: string, key: string, entries: Record<string, unknown>): string {
  const document = parseDocument(text, { merge: true });
  if (!isMap(document.get(key)))
    return editYaml(text, { path: [key], value: { ...document.toJS()?.[key], ...entries } });
  return Object.entries(entries).reduce(
    (edited, [name, value]) => editYaml(edited, { path: [key, name], value }),
    text,
  );
}
