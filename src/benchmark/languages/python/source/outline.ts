import type { SyntaxNode } from '@lezer/common';
import { walk } from '../../syntax/tree.ts';
import { PythonFile } from './syntax.ts';

/** The module, a class or a function. What a function defines inside itself is part of that function. */
export interface PythonDefinition {
  kind: 'module' | 'class' | 'function';
  name: string;
  /** Such as `Class.method`. Empty for the module. */
  qualifiedName: string;
  /** The definition with its decorators. */
  statement: SyntaxNode;
  /** The definition without its decorators. */
  node: SyntaxNode;
  /** The classes and functions that it defines, even under an `if` or a `try`. */
  members: PythonDefinition[];
}

export function outline(file: PythonFile): PythonDefinition {
  const { root } = file;
  return { kind: 'module', name: '', qualifiedName: '', statement: root, node: root, members: members(file, root, '') };
}

/** Lists a definition and all those inside it, in the order of the file. */
export function flattened(definition: PythonDefinition): PythonDefinition[] {
  return [definition, ...definition.members.flatMap(flattened)];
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
export function docstring(file: PythonFile, { node }: PythonDefinition): string {
  const first = node.getChild('Body')?.getChild('Statement');
  const value = first?.name === 'ExpressionStatement' ? first.firstChild : undefined;
  if (!value) return '';
  const strings =
    value.name === 'String' ? [value] : value.name === 'ContinuedString' ? value.getChildren('String') : [];
  const text = strings.map((string) => /^[ru]*("""|'''|"|')(.*)\1$/is.exec(file.text(string))?.[2] ?? '').join('');
  const [summary = '', ...rest] = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const margin = Math.min(...rest.filter(Boolean).map((line) => line.search(/\S/)));
  return [summary.trim(), ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

export function bodyLines(text: string, qualifiedName: string): { first: number; last: number }[] {
  const file = new PythonFile(text);
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  return flattened(outline(file))
    .filter((definition) => definition.qualifiedName === qualifiedName)
    .map(({ node }) => ({
      first: lineAt((node.getChild('Body')?.getChild('Statement') ?? node).from),
      last: lineAt(text.slice(0, file.lineRange(node).to).trimEnd().length),
    }));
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
      members: isClass ? members(file, node.getChild('Body'), `${prefix}${name}.`) : [],
    });
    return false;
  });
  return found;
}
