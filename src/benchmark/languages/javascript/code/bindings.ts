// The many ways in which JavaScript gives a function, a class or an object its name.

import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import { namedChildren } from '../../syntax/tree.ts';

export interface Binding {
  /** Without `exports.` and `.prototype`. Empty for what a module exports as a whole, unless it has a name of its own. */
  name: string;
  value: SyntaxNode;
}

export const FUNCTIONS = [
  'FunctionDeclaration',
  'FunctionExpression',
  'ArrowFunction',
  'MethodDeclaration',
  'Property',
];
export const CLASSES = ['ClassDeclaration', 'ClassExpression'];

/** Reads a statement, or a member of a class or an object, that names one value. */
export function bindingOf(node: SyntaxNode, text: TextOf): Binding | undefined {
  const last = namedChildren(node).at(-1);
  if (!last) return undefined;
  switch (node.name) {
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'NamespaceDeclaration':
      return { name: text(node.getChild('VariableDefinition')), value: node };
    case 'InterfaceDeclaration':
    case 'TypeAliasDeclaration':
    case 'EnumDeclaration':
      return { name: text(node.getChild('TypeDefinition')), value: node };
    case 'MethodDeclaration':
      return { name: keyOf(node, text), value: node };
    case 'Property':
    case 'PropertyDeclaration':
      if (node.getChild('ParamList')) return { name: keyOf(node, text), value: node };
      return node.getChild(':') || node.getChild('Equals') ? bind(keyOf(node, text), last, text) : undefined;
    case 'VariableDeclaration': {
      const isOne = node.getChildren('Equals').length === 1 && !node.getChild(',');
      const name = node.getChild('VariableDefinition');
      return isOne && name ? bind(text(name), last, text) : undefined;
    }
    case 'ExportDeclaration':
      return (
        bindingOf(last, text) ??
        (node.getChild('default') || node.getChild('Equals') ? bind('', last, text) : undefined)
      );
    case 'ExpressionStatement':
      return bindingOf(last, text);
    case 'AssignmentExpression': {
      const name = plainName(text(node.firstChild));
      return name !== undefined && node.getChild('Equals') ? bind(name, last, text) : undefined;
    }
    default:
      return undefined;
  }
}

/** Shortens a path such as `exports.List.prototype.get` to `List.get`. Undefined if it is not a fixed path. */
export function plainName(code: string): string | undefined {
  if (!/^[\p{ID_Continue}$.]+$/u.test(code)) return undefined;
  return code.replace(/^((module\.)?exports|this)(\.|$)/, '').replace(/\.prototype\b/g, '');
}

/** For parentheses, a cast or anything else that only informs the type checker, returns the value inside. */
export function wrappedValue(node: SyntaxNode, text: TextOf): SyntaxNode | null | undefined {
  switch (node.name) {
    case 'ParenthesizedExpression':
    case 'PrefixCast':
      return namedChildren(node).at(-1);
    case 'InstantiationExpression':
      return node.firstChild;
    case 'PostfixExpression':
      return text(node.lastChild) === '!' ? node.firstChild : undefined;
    case 'BinaryExpression':
      return node.getChild('as') || node.getChild('satisfies') ? node.firstChild : undefined;
    default:
      return undefined;
  }
}

function bind(name: string, value: SyntaxNode, text: TextOf): Binding {
  // As in `a = b = function`, and `isSupported && function`.
  const isChain =
    value.name === 'AssignmentExpression' ||
    (value.name === 'BinaryExpression' && text(value.getChild('LogicOp')) === '&&');
  const inner = isChain ? value.lastChild : wrappedValue(value, text);
  return inner ? bind(name, inner, text) : { name: name || text(value.getChild('VariableDefinition')), value };
}

/** A computed key keeps its brackets, as in `[Symbol.iterator]`. */
function keyOf(member: SyntaxNode, text: TextOf): string {
  const key = namedChildren(member).find(({ name }) => !['Decorator', 'Privacy', 'Star'].includes(name));
  if (member.getChild('[')) return `[${text(key)}]`;
  return key?.name === 'String' ? text(key).slice(1, -1) : text(key);
}
