import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import type { Definition } from './outline.ts';
import type { ParsedFile } from './parsed-file.ts';

/** What the shared readers need to know of a language. */
export interface CodeRules {
  read(text: string): ParsedFile;
  /** Lists the functions and classes at the top of a file. */
  definitions(file: ParsedFile): Definition[];
  /** Returns a function's documentation as prose. Empty if it has none. */
  documentation(file: ParsedFile, definition: Definition): string;
  /** The types of the nodes by which a function refers to something outside it. */
  references: string[];
  /** Lists the nodes, besides comments, that are documentation or the project's version number. */
  inertNodes(file: ParsedFile): SyntaxNode[];
  /** Whether two versions have the same code, if their text shows it so plainly that they need not be parsed. */
  isPlainlySame(file: BeforeAndAfter<string>): boolean | undefined;
  /** Whether the parser met an error under a node. */
  hasError(node: SyntaxNode): boolean;
  /** Whether the code around an error is still read rightly, as it is where indentation marks the blocks. */
  hasLocalErrors: boolean;
  /** What starts a comment of one line. */
  lineComment: string;
}

/** Parses a file. Undefined if an error may have made the parser misplace a function's end or a comment anywhere in it. */
export function readReliably(rules: CodeRules, text: string): ParsedFile | undefined {
  const file = rules.read(text);
  return rules.hasLocalErrors || !rules.hasError(file.root) ? file : undefined;
}

/** What is compared of a file that cannot be parsed. */
export function plainLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}
