import type { SyntaxNode } from '@lezer/common';
import type { ParsedFile } from './parsed-file.ts';
import type { Range } from './tree.ts';

/** The module, a class or other type, or a function. What a function defines inside itself is part of that function. */
export interface Definition {
  kind: 'module' | 'class' | 'function';
  /** Such as `Class.method`. Empty for the module. */
  qualifiedName: string;
  /** The definition with its decorators. */
  statement: SyntaxNode;
  /** What lies above the statement and belongs to it, such as its comments and overloads. */
  preamble?: SyntaxNode[];
  /** Where its body's code starts. */
  firstStatement?: SyntaxNode | null;
  members: this[];
}

/** Lists a definition and all those inside it, in the order of the file. */
export function flattened<Kind extends Definition>(definition: Kind): Kind[] {
  return [definition, ...definition.members.flatMap(flattened)];
}

export function nodesOf({ preamble = [], statement }: Definition): SyntaxNode[] {
  return [...preamble, statement];
}

/** Finds the whole lines of a definition, with its preamble. */
export function linesOf(file: ParsedFile, { preamble, statement }: Definition): Range {
  return { from: file.lineRange(preamble?.[0] ?? statement).from, to: file.lineRange(statement).to };
}
