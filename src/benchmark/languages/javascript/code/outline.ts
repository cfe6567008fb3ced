import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import type { Definition } from '../../syntax/outline.ts';
import type { ParsedFile } from '../../syntax/parsed-file.ts';
import { namedChildren } from '../../syntax/tree.ts';
import { bindingOf, CLASSES, FUNCTIONS, plainName } from './bindings.ts';

const TYPES = ['InterfaceDeclaration', 'TypeAliasDeclaration', 'EnumDeclaration'];

/**
 * Lists a file's functions, classes and types, also those in an object, a namespace, an `if` or a function without a
 * name, such as the wrapper of a whole module. A function that does not start its line is part of the code around it.
 */
export function definitions(file: ParsedFile): Definition[] {
  return definitionsIn(file, file.root, '');
}

/** `owner` is the name of the class, object or namespace that the node lies in. */
function definitionsIn(file: ParsedFile, node: SyntaxNode | null, owner: string): Definition[] {
  const text: TextOf = (each) => file.text(each);
  const found: Definition[] = [];
  /** The signatures without a body that came just before, with their comments. */
  let overloads: { name: string; nodes: SyntaxNode[] } | undefined;
  for (const statement of namedChildren(node)) {
    const binding = bindingOf(statement, text);
    const { name, value } = binding ?? { name: '', value: statement };
    const qualifiedName = joined(owner, name) || 'default';
    const earlier = overloads?.name === name ? overloads.nodes : [];
    overloads = undefined;

    if (binding && FUNCTIONS.includes(value.name)) {
      const preamble = [...earlier, ...file.commentsAbove(statement)];
      const body = value.name === 'ArrowFunction' ? value.lastChild : value.getChild('Block');
      const firstStatement = body?.name === 'Block' ? namedChildren(body)[0] : body;
      if (!body) overloads = { name, nodes: [...preamble, statement] };
      else if (file.startsLine(statement))
        found.push({ kind: 'function', qualifiedName, statement, preamble, firstStatement, members: [] });
    } else if (binding && [...CLASSES, ...TYPES].includes(value.name)) {
      const members = definitionsIn(file, value.getChild('ClassBody'), qualifiedName);
      found.push({ kind: 'class', qualifiedName, statement, members });
    } else found.push(...definitionsIn(file, value, joined(owner, name) || extendedBy(value, text)));
  }
  return found;
}

/** Names the object that a call adds methods to, as `Object.assign(List.prototype, { get() {} })` does. */
function extendedBy(node: SyntaxNode, text: TextOf): string {
  const [target, ...others] = node.name === 'ArgList' ? namedChildren(node) : [];
  const isNamed = target?.name === 'VariableName' || target?.name === 'MemberExpression';
  return isNamed && others.some(({ name }) => name === 'ObjectExpression') ? (plainName(text(target)) ?? '') : '';
}

function joined(owner: string, name: string): string {
  return owner && name && !name.startsWith('[') ? `${owner}.${name}` : owner + name;
}
