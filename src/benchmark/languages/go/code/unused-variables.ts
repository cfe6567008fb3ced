// Go compiles no function with an unused variable, and a mutant often lacks the code that used one.

import type { SyntaxNode } from '@lezer/common';
import { descendants, enclosing } from '../../syntax/tree.ts';
import { GoFile } from './parse.ts';

interface Variable {
  name: string;
  declaration: SyntaxNode;
  scope: SyntaxNode;
  isUsed: boolean;
}

const SCOPES = ['Block', 'SwitchBlock', 'SelectBlock', 'IfStatement', 'ForStatement', 'SwitchStatement'];

/** Adds `_ = name` for each local variable that nothing reads. */
export function withVariablesUsed(text: string): string {
  const file = new GoFile(text);
  const marginAt = ({ from }: SyntaxNode): string =>
    /^\t*/.exec(text.slice(text.lastIndexOf('\n', from) + 1))?.[0] ?? '';
  const unused = localVariables(file).filter(({ isUsed }) => !isUsed);
  const edits = unused.flatMap(({ name, declaration, scope }) => {
    if (scope.name.endsWith('Block')) return { at: declaration.to, code: `\n${marginAt(declaration)}_ = ${name}` };
    // One that the header of an `if` or a `for` declares is used in its block.
    const block = scope.getChild('Block');
    return block ? { at: block.from + 1, code: `\n${marginAt(scope)}\t_ = ${name}` } : [];
  });
  return edits
    .sort((a, b) => b.at - a.at)
    .reduce(
      (rest, { at, code }) =>
        `${rest.slice(0, at)}${code}${/[\r\n]/.test(rest.charAt(at)) ? '' : ';'}${rest.slice(at)}`,
      text,
    );
}

function localVariables(file: GoFile): Variable[] {
  const variables: Variable[] = [];
  /** The last to be declared is the innermost. */
  const find = (name: string, { from }: SyntaxNode): Variable | undefined =>
    variables.findLast((each) => each.name === name && each.declaration.to <= from && from < each.scope.to);

  for (const node of descendants(file.root, 'DefName', 'VariableName')) {
    const name = file.text(node);
    const variable = find(name, node);
    if (node.name === 'VariableName') {
      if (variable && !isOnlyAssigned(node)) variable.isUsed = true;
      continue;
    }
    const declaration = node.parent?.name === 'VarSpec' ? enclosing(node, 'VarDecl') : node.parent;
    const scope = enclosing(node, ...SCOPES);
    if (!declaration || !scope || name === '_' || !['VarDecl', 'RangeClause'].includes(declaration.name)) continue;
    // `a, err := f()` declares no second `err` in one scope.
    if (variable?.scope.from !== scope.from) variables.push({ name, declaration, scope, isUsed: false });
  }
  return variables;
}

function isOnlyAssigned({ parent, to }: SyntaxNode): boolean {
  return parent?.name === 'Assignment' && to <= (parent.getChild('=')?.from ?? -1);
}
