// Reads the column of a results table in which a system lists the files, or the projects, that a record changes.

import { posix } from 'node:path';
import { tidied } from '../../dataset/corpus/roles.ts';
import { itemsIn } from '../../dataset/records/list-text.ts';
import { projectAt, projectKey } from '../../dataset/records/project.ts';
import { normalizedName, type Value } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { isEmptyCell } from './outcome-column.ts';

export type ListKind = 'paths' | 'projects';

/** Says what a column lists, by its name. Returns undefined for any other column. */
export function listKindOf(column: string): ListKind | undefined {
  const name = normalizedName(column);
  return name === 'paths' || name === 'projects' ? name : undefined;
}

/** Reads a cell as a list. An empty text is an empty answer, since CSV has no other; a null is no answer. */
export function readList(value: Value | undefined, kind: ListKind, position: Position): string[] | undefined {
  const isBlank = typeof value === 'string' && value.trim() === '';
  if (!isBlank && isEmptyCell(value)) return undefined;
  const items = typeof value === 'string' ? itemsInText(value.trim(), kind) : value;
  if (Array.isArray(items) && items.every((item) => typeof item === 'string')) return comparable(items, kind);
  const message = `${quoted(kind)} is not a list of names here. Write it as ["one", "another"], or as [] for none.`;
  throw new DatasheetError('bad-input', message, position);
}

function itemsInText(text: string, kind: ListKind): string[] {
  const items = itemsIn(text, 'paths');
  // Only a printed list or a quoted item can hold a separator, since `Makefile` and `acme/parser` have no file ending.
  if (/^[[({'"].*[\])}'"]$/s.test(text)) return items;
  return items.flatMap((item) => item.split(kind === 'paths' ? /[,;|]/ : /[,;|]|\s(?=\S+\/)/));
}

/** Gives each path or project one spelling, and lists it once. */
export function comparable(items: string[], kind: ListKind): string[] {
  const spell = (name: string): string =>
    kind === 'projects' ? projectKey(projectAt(name) ?? name) : posix.join('/', name.replaceAll('\\', '/')).slice(1);
  return distinct(items.map((item) => spell(tidied(item)))).filter(Boolean);
}
