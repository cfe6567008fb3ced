import { type Document, isCollection, isMap, isNode, isPair, isScalar, parseDocument, stringify } from 'yaml';
import { type ConfigSyntax, type Path, spliced, UneditableConfig } from './config-text.ts';

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** Edits YAML by adding or deleting whole lines. Where the layout forbids that, it writes the document afresh. */
export const yamlText: ConfigSyntax = {
  parse: (text) => parse(text).toJS(),

  *insert(text, path, value) {
    const document = parse(text);
    const [parent, key] = [document.getIn(path.slice(0, -1), true), path.at(-1) ?? ''];
    const entry = stringify(typeof key === 'number' ? [value] : { [key]: value }, STYLE);
    if (document.contents === null) yield text.replace(/[^\n]$/, '$&\n') + entry;
    if (!isCollection(parent) || !parent.range) return;

    const last = rangeOf(parent.items.at(-1));
    if (last && !parent.flow) {
      const indent = ' '.repeat(parent.range[0] - lineStart(text, parent.range[0]));
      const end = lineEnd(text, last.end);
      yield spliced(text, end, end, `\n${entry.replace(/^(?=.)/gm, indent).trimEnd()}`);
    } else if (last && typeof value === 'string') yield spliced(text, last.end, last.end, `, ${value}`);
    if (!last) parent.flow = false;
    document.setIn(path, document.createNode(value));
    yield document.toString(STYLE);
  },

  *remove(text, path) {
    const document = parse(text);
    const parent = document.getIn(path.slice(0, -1), true);
    if (!isCollection(parent)) return;
    const index = indexIn(parent, path);
    const [previous, item] = [rangeOf(parent.items[index - 1]), rangeOf(parent.items[index])];
    if (item && !parent.flow) {
      const [start, end] = [lineStart(text, item.start), lineEnd(text, item.end)];
      yield start > 0 ? spliced(text, start - 1, end) : text.slice(end + 1);
    } else if (item && previous) yield spliced(text, previous.end, item.end);
    document.deleteIn(path);
    yield document.toString(STYLE);
  },
};

/** Where a list's item or a map's entry is in the text. */
export function rangeOf(item: unknown): { start: number; end: number } | undefined {
  const [first, last] = isPair(item) ? [item.key, item.value] : [item, item];
  if (!isNode(first) || !isNode(last) || !first.range || !last.range) return undefined;
  // The range of a block map or list can take in the comments that follow it.
  const inner = isCollection(last) && !last.flow ? rangeOf(last.items.at(-1)) : undefined;
  return { start: first.range[0], end: inner?.end ?? last.range[1] };
}

/** The position, among the items of `parent`, of the one that `path` ends in. */
export function indexIn(parent: unknown, path: Path): number {
  if (!isMap(parent)) return Number(path.at(-1));
  return parent.items.findIndex(({ key }) => isScalar(key) && key.value === path.at(-1));
}

export function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

/** The end of the line that has the character before `offset`, without the newline. */
function lineEnd(text: string, offset: number): number {
  return `${text}\n`.indexOf('\n', offset - 1);
}

function parse(text: string): Document {
  const document = parseDocument(text, { merge: true });
  const [error] = document.errors;
  if (error) throw new UneditableConfig(`line ${error.linePos?.[0].line} is not valid YAML`);
  return document;
}
