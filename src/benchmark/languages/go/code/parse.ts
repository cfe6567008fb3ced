import type { SyntaxNode, Tree } from '@lezer/common';
import { parser } from '@lezer/go';
import { type Grammar, ParsedFile, withoutMark } from '../../syntax/parsed-file.ts';

const DIRECTIVE = /^\/\/(go:[a-z]|line |export |extern | ?\+build )/;

/**
 * Parses Go. What the grammar lacks is first replaced by text of the same length, so nodes still point into `text`:
 * - `true` and `false` are each a `VariableName`, since the grammar does not end a statement after its `Bool`.
 * - `for range x` has the nodes of `for x`.
 */
export function parseGo(text: string): Tree {
  const accepted = withoutMark(text)
    .replace(/\b(tru|fals)e\b/g, '$1_')
    .replace(/\bfor range\b/g, 'for      ');
  return parser.parse(accepted);
}

export const goGrammar: Grammar = {
  parse: parseGo,
  strings: ['String'],
  comments: ['LineComment', 'BlockComment'],
  isDirective: (comment, file) => DIRECTIVE.test(file.text(comment)) || isCCode(comment, file),
};

export class GoFile extends ParsedFile {
  constructor(text: string) {
    super(text, goGrammar);
  }
}

/** The comments above `import "C"` are C code, which cgo compiles. */
function isCCode(comment: SyntaxNode, file: ParsedFile): boolean {
  let next = comment.nextSibling;
  while (next?.type.isSkipped) next = next.nextSibling;
  return /^Import(Decl|Spec)$/.test(next?.name ?? '') && /^(import[\s(]*)?"C"/.test(file.text(next));
}
