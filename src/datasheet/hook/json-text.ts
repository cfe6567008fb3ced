import { isCollection, parseDocument } from 'yaml';
import { type ConfigSyntax, type Path, spliced, UneditableConfig } from './config-text.ts';
import { indexIn, lineStart, rangeOf } from './yaml-text.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const STRING_OR_COMMENT = new RegExp(String.raw`${STRING}|//[^\n]*|/\*.*?\*/|\t`, 'gs');
const STRING_OR_LAST_COMMA = new RegExp(String.raw`(${STRING})|,(?=\s*[}\]])`, 'g');

/** Edits the objects of JSON, which may have comments and trailing commas. The rest of the text stays as it is. */
export const jsonText: ConfigSyntax = {
  parse(text) {
    try {
      return JSON.parse(withoutComments(text).replace(STRING_OR_LAST_COMMA, '$1'));
    } catch {
      throw new UneditableConfig('it is not valid JSON');
    }
  },

  *insert(text, path, value) {
    const { bare, items, close, index } = locate(text, path);
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const [indent, json] = [unit.repeat(path.length), JSON.stringify(value, null, unit)];
    const indented = json.replaceAll('\n', `\n${indent}`);
    const existing = items[index];
    if (existing) {
      // The key is there already, with the value null.
      yield spliced(text, existing.end - 'null'.length, existing.end, indented);
      return;
    }
    const last = items.at(-1);
    const hasLastComma = bare.slice(0, close).trimEnd().endsWith(',');
    const entry = `\n${indent}${JSON.stringify(path.at(-1))}: ${indented}${hasLastComma ? ',' : ''}`;
    const end = text.slice(0, close).trimEnd().length;
    const closing = !last && lineStart(text, close) <= end ? `\n${unit.repeat(path.length - 1)}` : '';
    const edited = spliced(text, end, end, entry + closing);
    yield last && !hasLastComma ? spliced(edited, last.end, last.end, ',') : edited;
  },

  *remove(text, path) {
    const { bare, items, index } = locate(text, path);
    const [previous, item] = [items[index - 1], items[index]];
    if (!item) return;
    const comma = /^\s*,/.exec(bare.slice(item.end))?.[0] ?? '';
    const edited = spliced(text, text.slice(0, item.start).trimEnd().length, item.end + comma.length);
    const commaBefore = previous && !comma ? bare.indexOf(',', previous.end) : undefined;
    yield commaBefore === undefined ? edited : spliced(edited, commaBefore, commaBefore + 1);
  },
};

/** Finds the entries and the closing brace of the object that holds `path`. JSON is YAML, whose parser gives ranges. */
function locate(text: string, path: Path) {
  const bare = withoutComments(text);
  const parent = parseDocument(bare).getIn(path.slice(0, -1), true);
  if (!isCollection(parent) || !parent.range) throw new UneditableConfig(`\`${path[0]}\` is not in an object`);
  return { bare, items: parent.items.map(rangeOf), close: parent.range[1] - 1, index: indexIn(parent, path) };
}

/** Turns comments and tabs into spaces, so that every other character keeps its offset. */
function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (match) => (match.startsWith('"') ? match : match.replace(/[^\n]/g, ' ')));
}
