import type { Entry, Value } from '../records/record.ts';
import { fieldValue } from './roles.ts';

/** The roles whose value is a list. */
export const LIST_ROLES = ['tests', 'paths', 'commits'] as const;
export type ListRole = (typeof LIST_ROLES)[number];

/** A list, a tuple or a set as Python prints it, an array as NumPy or a database does, or a vector as R does. */
const BRACKETED = /^(?:\[(.*)\]|c?\((.*)\)|\{(.*)\})$/s;
const QUOTED = /u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"/gs;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00[\da-f]{6})|([nrt\\'"]))/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** A test's name or a path may itself have a comma or a space, so a line is split only if every piece looks like this. */
const ITEM: Record<ListRole, RegExp> = { tests: /^(test_|[\w./\\-]+(::|\.\w))/, paths: /\.\w+$/, commits: /./ };

/**
 * Reads a role as a list, whether the record stores a list, the text of one, or items on lines or between separators.
 * Every command reads these roles through this function. Returns null if the record does not fill the role.
 */
export function listOf({ fields, role, columns }: Entry, name: ListRole): Value[] | null {
  const stored = fieldValue(fields, columns[name]?.[0] ?? '');
  if (Array.isArray(stored)) return stored;
  const text = role[name];
  if (text === undefined) return null;
  const [bracketed, ...insides] = BRACKETED.exec(text) ?? [];
  const inside = bracketed === undefined ? text : insides.join('');
  if (/^[\s,]*$/.test(inside.replace(QUOTED, ''))) return jsonList(text) ?? quotedItems(inside);
  // DuckDB and PostgreSQL quote only the items that need it.
  return (bracketed === undefined ? text.split('\n') : pieces(inside, /,/))
    .flatMap((line) => itemsOfLine(line.trim(), name))
    .flatMap((item) => (item.replace(QUOTED, '') === '' ? quotedItems(item) : item));
}

/** Reads a JSON list of texts. `quotedItems` would misread the escapes that JSON has and Python lacks. */
function jsonList(text: string): string[] | undefined {
  try {
    return text.startsWith('[') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function quotedItems(text: string): string[] {
  return Array.from(text.matchAll(QUOTED), ([, single, double = '']) =>
    (single ?? double).replace(ESCAPE, (_, x, u, wide, sign) =>
      sign ? (CONTROLS[sign] ?? sign) : String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16)),
    ),
  );
}

function itemsOfLine(line: string, role: ListRole): string[] {
  const splits = [/[,;|\s]/, /[,;|]/].map((separator) => pieces(line, separator));
  return splits.find((items) => items.every((item) => ITEM[role].test(item))) ?? [line];
}

/** Splits a text at each separator that is outside brackets and outside a quoted item. */
function pieces(text: string, separator: RegExp): string[] {
  const found = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/(?<![^\s,;|])(['"])(?:(?!\1)[^\\]|\\.)*\1|./gs)) {
    if (token === '[' || token === '(') depth++;
    if (token === ']' || token === ')') depth--;
    if (depth <= 0 && token.length === 1 && separator.test(token)) found.push('');
    else found[found.length - 1] += token;
  }
  return found.map((piece) => piece.trim()).filter(Boolean);
}
