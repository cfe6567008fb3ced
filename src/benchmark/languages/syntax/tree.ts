// Helpers for the syntax trees of any Lezer grammar.

import type { SyntaxNode } from '@lezer/common';

export interface Range {
  from: number;
  to: number;
}

/** Visits a node and those under it, in the order of the text. `visit` returns false to skip a node's children. */
export function walk(node: SyntaxNode, visit: (node: SyntaxNode) => boolean): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!visit(next)) continue;
    for (let child = next.lastChild; child; child = child.prevSibling) pending.push(child);
  }
}

/** Lists the nodes of these types under a node. */
export function descendants(node: SyntaxNode, ...types: string[]): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  walk(node, (inner) => {
    if (types.includes(inner.name)) found.push(inner);
    return true;
  });
  return found;
}

/** Lists a node's children, without comments, keywords and brackets. Named operators, such as `Equals`, are among them. */
export function namedChildren(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (/^[A-Z]/.test(child.name) && !child.type.isSkipped) found.push(child);
  return found;
}

/** Whether the parser had to skip or to invent something under a node. Its other nodes may then be wrong too. */
export function hasError(node: SyntaxNode): boolean {
  let found = false;
  node.cursor().iterate(({ type }) => {
    found ||= type.isError;
    return !found;
  });
  return found;
}

/** Finds the nearest node of these types that lies around a node. */
export function enclosing(node: SyntaxNode, ...types: string[]): SyntaxNode | undefined {
  for (let outer = node.parent; outer; outer = outer.parent) if (types.includes(outer.name)) return outer;
  return undefined;
}

/** Whether a statement is the last of a block that belongs directly to a node of one of these types. */
export function isLastIn({ parent: block, from }: SyntaxNode, ...owners: string[]): boolean {
  return owners.includes(block?.parent?.name ?? '') && block?.getChildren('Statement').at(-1)?.from === from;
}
