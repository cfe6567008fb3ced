import type { SyntaxNode, Tree } from '@lezer/common';

/** Gives the source text of a node, or an empty text for none. */
export type TextOf = (node: SyntaxNode | null | undefined) => string;

/** Lists the texts that a mutant may have in place of a node. Most nodes have none. */
export type Replacements = (node: SyntaxNode, text: TextOf) => string[];

export interface ImportedName {
  name: string;
  /** Any text that tells its source from another. */
  source: string;
  /** A statement that imports only this name, for a language in which no name may be imported twice. */
  alone?: string;
}

/** What `mutate` needs to know of a language's Lezer grammar. A list of strings has the names of node types. */
export interface MutationRules {
  /** The tree's offsets must be those of `text`. */
  parse(text: string): Tree;
  /** The nodes whose children are statements. */
  blocks: string[];
  /** The children of a block that lead the statements up to the next such child, as `case` does. */
  labels: string[];
  /** The name of the function or class that a statement defines, such as `Type.method`. Two versions are matched by it. */
  declaredName(statement: SyntaxNode, text: TextOf): string | undefined;
  /** The statements after which a block never goes on, such as `return`. */
  jumps: string[];
  /** The nodes whose lines must keep their indentation. */
  strings: string[];
  comments: string[];
  /** The nodes that give a type, and do nothing when the code runs. */
  annotations: string[];
  /** The nodes that name a variable, a function or a class. */
  names: string[];
  /** Whether one of those is where its name gets a value. */
  isDefinition(name: SyntaxNode): boolean;
  /** Whether a statement makes no difference to what the code does, as with a docstring or a version number. */
  isInert(statement: SyntaxNode, text: TextOf): boolean;
  /** Whether the code is known not to compile without an added statement, or with another operator for this one. */
  isRequired?(node: SyntaxNode, text: TextOf): boolean;
  /** Lists the names that a statement imports. */
  imports(statement: SyntaxNode, text: TextOf): ImportedName[];
  /** Mends what only a compiler minds in a mutant's text, such as an import that is no longer used. */
  mended?(mutant: string, fix: Record<'before' | 'after', string>): string;
  /** For a node that only wraps a value, such as parentheses or a cast, returns that value. */
  wrappedValue(node: SyntaxNode, text: TextOf): SyntaxNode | null | undefined;
  /** Spells a string so that its style of quotes makes no difference. */
  plainString(node: SyntaxNode, text: TextOf): string;
  /** What takes the place of a block's only statement. */
  emptyStatement: string;
  /** The nodes that have an operator between their first child and their last. */
  operations: string[];
  /** The operators that a mutant may have in place of each operator. */
  operators: Record<string, string[]>;
  replacements: Record<'constant' | 'condition' | 'return', Replacements>;
}
