import { itemsIn } from '../records/list-text.ts';
import type { Entry, Value } from '../records/record.ts';
import { fieldValue } from './roles.ts';

/** The roles whose value is a list. */
export const LIST_ROLES = ['tests', 'passToPass', 'paths', 'commits'] as const;
export type ListRole = (typeof LIST_ROLES)[number];

/** Reads a role as a list, whether the record stores a list or the text of one. Returns null if it does not fill the role. */
export function listOf({ fields, role, columns }: Entry, name: ListRole): Value[] | null {
  const stored = fieldValue(fields, columns[name]?.[0] ?? '');
  if (Array.isArray(stored)) return stored;
  const text = role[name];
  return text === undefined ? null : itemsIn(text, name === 'passToPass' ? 'tests' : name);
}
