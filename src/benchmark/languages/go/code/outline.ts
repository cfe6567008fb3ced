import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import type { Definition } from '../../syntax/outline.ts';
import type { ParsedFile } from '../../syntax/parsed-file.ts';
import { commentText } from '../../syntax/slash-comments.ts';
import { descendants, namedChildren } from '../../syntax/tree.ts';

/** A line for a tool, such as `//go:noinline` or `//nolint`, which `go doc` leaves out too. */
const FOR_TOOLS = /^\/\/([a-z\d]+:[a-z\d]|line |export |extern | ?nolint\b)/;

/** Lists a file's functions, methods and types. */
export function definitions(file: ParsedFile): Definition[] {
  return namedChildren(file.root).flatMap((statement): Definition[] => {
    if (statement.name === 'TypeDecl')
      return descendants(statement, 'TypeSpec').map((spec) => ({
        kind: 'class',
        qualifiedName: file.text(spec.firstChild),
        statement: spec.parent?.name === 'TypeDecl' ? statement : spec,
        members: [],
      }));
    const qualifiedName = functionName(statement, (node) => file.text(node));
    if (qualifiedName === undefined) return [];
    const [firstStatement] = namedChildren(statement.getChild('Block'));
    const preamble = file.commentsAbove(statement);
    return [{ kind: 'function', qualifiedName, statement, preamble, firstStatement, members: [] }];
  });
}

/** Names the function that a statement declares. A method is `Type.Method`, whatever its receiver's form. */
export function functionName(statement: SyntaxNode, text: TextOf): string | undefined {
  if (statement.name === 'FunctionDecl') return text(statement.getChild('DefName'));
  if (statement.name !== 'MethodDecl') return undefined;
  const receiver = statement.getChild('Parameters') ?? statement;
  return `${text(descendants(receiver, 'TypeName')[0])}.${text(statement.getChild('FieldName'))}`;
}

export function docComment(file: ParsedFile, { preamble = [] }: Definition): string {
  return commentText(preamble.map((comment) => file.text(comment)).filter((comment) => !FOR_TOOLS.test(comment)));
}
