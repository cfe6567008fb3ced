import type { SyntaxNode } from '@lezer/common';
import type { Definition } from '../../syntax/outline.ts';
import { walk } from '../../syntax/tree.ts';
import type { PythonFile } from './syntax.ts';

/** Its members include those under an `if` or a `try`. */
export interface PythonDefinition extends Definition {
  name: string;
  /** The definition without its decorators. */
  node: SyntaxNode;
}

export function outline(file: PythonFile): PythonDefinition {
  const { root } = file;
  return { kind: 'module', name: '', qualifiedName: '', statement: root, node: root, members: members(file, root, '') };
}

/** Lists the nodes of these types that belong to a definition itself, and not to one of its members. */
export function ownNodes({ node, members }: PythonDefinition, ...types: string[]): SyntaxNode[] {
  const memberStarts = new Set(members.map(({ statement }) => statement.from));
  const found: SyntaxNode[] = [];
  walk(node, (inner) => {
    if (!inner.type.isTop && memberStarts.has(inner.from)) return false;
    if (types.includes(inner.name)) found.push(inner);
    return true;
  });
  return found;
}

/** Returns a function's docstring as it is written, without its quotes and indentation. Empty if there is none. */
export function docstring(file: PythonFile, { firstStatement: first }: Definition): string {
  const value = first?.name === 'ExpressionStatement' ? first.firstChild : undefined;
  if (!value) return '';
  const strings =
    value.name === 'String' ? [value] : value.name === 'ContinuedString' ? value.getChildren('String') : [];
  const text = strings.map((string) => /^[ru]*("""|'''|"|')(.*)\1$/is.exec(file.text(string))?.[2] ?? '').join('');
  const [summary = '', ...rest] = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const margin = Math.min(...rest.filter(Boolean).map((line) => line.search(/\S/)));
  return [summary.trim(), ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

function members(file: PythonFile, scope: SyntaxNode | null, prefix: string): PythonDefinition[] {
  const found: PythonDefinition[] = [];
  if (!scope) return found;
  walk(scope, (node) => {
    if (node.name !== 'FunctionDefinition' && node.name !== 'ClassDefinition') return !node.type.is('Expression');
    const name = file.text(node.getChild('VariableName'));
    const isClass = node.name === 'ClassDefinition';
    found.push({
      kind: isClass ? 'class' : 'function',
      name,
      qualifiedName: prefix + name,
      statement: node.parent?.name === 'DecoratedStatement' ? node.parent : node,
      node,
      firstStatement: node.getChild('Body')?.getChild('Statement'),
      members: isClass ? members(file, node.getChild('Body'), `${prefix}${name}.`) : [],
    });
    return false;
  });
  return found;
}
