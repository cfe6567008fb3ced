import type { SyntaxNode, Tree } from '@lezer/common';

/** Gives the source text of a node, or an empty text for none. */
export type TextOf = (node: SyntaxNode | null | undefined) => string;

/** Lists the texts that a mutant may have in place of a node. Most nodes have none. */
export type Replacements = (node: SyntaxNode, text: TextOf) => string[];

/** What `mutate` needs to know of a language's Lezer grammar. A list of strings has the names of node types. */
export interface MutationRules {
  /** The tree's offsets must be those of `text`. */
  parse(text: string, path: string): Tree;
  /** The nodes whose children are statements. */
  blocks: string[];
  /** The statements that define a function or a class. Two versions of one are matched by its name. */
  declarations: string[];
  /** The statements after which a block never goes on, such as `return`. */
  jumps: string[];
  /** The nodes whose lines must keep their indentation. */
  strings: string[];
  comments: string[];
  /** The nodes that give a type, and do nothing when the code runs. */
  annotations: string[];
  /** The nodes that name a variable, a function or a class. */
  names: string[];
  /** Whether one of those is where its name gets a value. A declaration's own name must be its first. */
  isDefinition(name: SyntaxNode): boolean;
  /** Whether a statement makes no difference to what the code does, as with a docstring or a version number. */
  isInert(statement: SyntaxNode, text: TextOf): boolean;
  /** Lists the names that a statement imports, each with any text that tells its source from another. */
  imports(statement: SyntaxNode, text: TextOf): { name: string; source: string }[];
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
