// Shortens a table of cases to those that matter, without the labels that name them as tests.

import type { SyntaxNode } from '@lezer/common';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { descendants, namedChildren } from '../syntax/tree.ts';

export const MAX_ROWS = 8;
/** An old row is taken for the one that failed only if this many characters of it are quoted. A new one wins a tie. */
const SURE_MATCH = 8;
const LABEL = /^(name|title|desc|description|label|scenario|(test|case)_?name)$/i;
/** The start of a loop, up to its body, with what it goes through. */
const LOOP = /^for\b.*?\b(?:range|of|in)\s+(?:Object\.\w+\()?(.+?)[\s)]*$|^(?:Object\.\w+\()?(.+?)\)?\.forEach\(/s;

/** What tells the rows that failed from the others. */
export interface RowClues {
  file: ParsedFile;
  /** Whether the file had some code before the fix. */
  isOld(node: SyntaxNode): boolean;
  /** The failing cases' titles, if the test makes them from a table. */
  madeTitles: string[];
  /** What the failing cases reported. */
  messages: string[];
}

/** Returns the code of what a statement loops over, such as a table or its name. */
export function loopedOver(file: ParsedFile, statement: SyntaxNode): string | undefined {
  const body = statement.name === 'ForStatement' ? statement.lastChild : descendants(statement, 'Block', 'Arrow')[0];
  const [, inLoop, inCall] = (body && LOOP.exec(file.text({ from: statement.from, to: body.from }))) ?? [];
  return inLoop ?? inCall;
}

/** Chooses the rows that the failing cases are named after, or else those that the fix added. */
export function rowsToShow(table: SyntaxNode, { file, isOld, madeTitles, messages }: RowClues): SyntaxNode[] {
  const rows = namedChildren(table);
  const added = rows.filter((row) => !isOld(row));
  const likely = added.length > 0 ? added : rows;
  // A framework may write a title's spaces as underscores, and code has backslashes that the title lacks.
  const spaced = (text: string): string => text.replaceAll('_', ' ').replaceAll('\\', '');
  const textsOf = (row: SyntaxNode): string[] =>
    descendants(row, 'String', 'TemplateString').map((string) => spaced(file.text(string).slice(1, -1)));
  const quotedIn = (text: string): SyntaxNode[] => {
    const scores = rows.map((row) => {
      const { length } = textsOf(row)
        .filter((part) => spaced(text).includes(part))
        .join('');
      if (likely.includes(row)) return length > 0 ? length + 0.5 : 0;
      return length >= SURE_MATCH ? length : 0;
    });
    return rows.filter((_, at) => scores[at] === Math.max(1, ...scores));
  };
  const named = madeTitles.flatMap(quotedIn);
  // A message is of the first row that failed, and others may fail too.
  const shown = [...new Set(named.length > 0 ? named : [...messages.flatMap(quotedIn), ...likely])].slice(0, MAX_ROWS);
  return rows.filter((row) => shown.includes(row));
}

/** Finds the parts of a row that only name it, in that `shownCode` does not read them. */
export function labelsOf(file: ParsedFile, row: SyntaxNode, shownCode: string): SyntaxNode[] {
  const isUnread = (name = '', uses = 0): boolean =>
    LABEL.test(name) && shownCode.split(new RegExp(String.raw`\b${name}\b`)).length <= uses + 1;
  const fields = namedChildren(row.getChild('LiteralValue') ?? row);
  const keyOf = (field: SyntaxNode): string | undefined => /^["']?(\w+)["']?\s*:\s*["'`]/.exec(file.text(field))?.[1];
  const labels = fields.filter((field) => isUnread(keyOf(field)));
  // A row without keys has its fields in the order of its type, and a map's key is named by the loop.
  const [, firstField] = /struct\s*\{\s*(\w+)/.exec(file.text(row.parent?.prevSibling)) ?? [];
  if (isUnread(firstField) && /^["`]/.test(file.text(fields[0]))) labels.push(...fields.slice(0, 1));
  const [, loopKey] = /\bfor (\w+), /.exec(shownCode) ?? [];
  return isUnread(loopKey, 1) ? [...labels, ...row.getChildren('Key')] : labels;
}
