// Helpers for the syntax trees of @lezer/python.

import type { SyntaxNode, Tree } from '@lezer/common';
import { parser } from '@lezer/python';
import { ParsedFile, withoutMark } from '../../syntax/parsed-file.ts';
import { descendants } from '../../syntax/tree.ts';
import { withoutGaps } from './grammar-gaps.ts';

export function parsePython(text: string): Tree {
  return parser.parse(withoutGaps(withoutMark(text)));
}

export class PythonFile extends ParsedFile {
  constructor(text: string) {
    super(text, { parse: parsePython, strings: ['String', 'FormatString'], comments: ['Comment'] });
  }
}

/** Lists the children that are expressions. The grammar leaves some, such as comparisons, out of its group of that name. */
export function expressionsIn(node: SyntaxNode | null): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (child.type.is('Expression') || child.name.endsWith('Expression')) found.push(child);
  return found;
}

export function hasSyntaxError(node: SyntaxNode): boolean {
  // The grammar lacks `yield` without a value, and marks the gap with an empty error.
  return descendants(node, '⚠').some(({ from, to, prevSibling }) => from < to || prevSibling?.name !== 'yield');
}
