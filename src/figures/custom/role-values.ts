import { fieldValue } from '../../corpus/roles.ts';
import { type Entry, ROLES } from '../../model/record.ts';

/** The roles that an expression sees as lists. */
export const LIST_ROLES = ['tests', 'paths', 'commits'] as const;

const PYTHON_TEXT = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gs;
const PYTHON_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Returns the function that gives the variable `role` for a record. It has only the roles that `reads` may need. */
export function roleVariable(reads: string[][]): (entry: Entry) => object {
  const rolesRead = reads.filter(([name]) => name === 'role').map(([, role]) => role);
  const lists = LIST_ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  const named = ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  return (entry) => {
    const roles: Record<string, unknown> = {};
    for (const role of named) roles[role] = entry.role[role] ?? null;
    for (const role of lists) roles[role] = listOf(entry, role);
    return roles;
  };
}

/** Reads a role as a list, whether the record stores a list, the text of one, or one item to a line. */
export function listOf({ fields, role, columns }: Entry, name: (typeof LIST_ROLES)[number]): unknown[] | null {
  const stored = fieldValue(fields, columns[name]?.[0] ?? '');
  if (Array.isArray(stored)) return stored;
  const text = role[name];
  if (text === undefined) return null;
  return (text.startsWith('[') && (jsonList(text) ?? pythonList(text))) || text.split(/\r?\n/).filter(Boolean);
}

/** Reads a list that is stored as JSON inside a text, as in SWE-bench. */
function jsonList(text: string): unknown[] | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a list of texts as Python prints it, which is what pandas writes to a CSV cell. */
function pythonList(text: string): string[] | undefined {
  if (!/^\[[\s,]*\]$/.test(text.replace(PYTHON_TEXT, ''))) return undefined;
  return Array.from(text.matchAll(PYTHON_TEXT), ([, single, double = '']) =>
    (single ?? double).replace(/\\([nrt\\'"])/g, (_, sign) => PYTHON_ESCAPES[sign] ?? sign),
  );
}
