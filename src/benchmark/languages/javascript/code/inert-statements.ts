// The statements that make no difference to what JavaScript or TypeScript code does.

import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import { isVersionNumber } from '../../syntax/literals.ts';
import { descendants, enclosing, isLastIn, namedChildren } from '../../syntax/tree.ts';
import { FUNCTIONS } from './bindings.ts';
import { importedNames } from './imports.ts';

export function isInert(statement: SyntaxNode, text: TextOf): boolean {
  const last = namedChildren(statement).at(-1);
  switch (statement.name) {
    case 'Hashbang':
    case 'InterfaceDeclaration':
    case 'TypeAliasDeclaration':
    case 'AmbientDeclaration':
      return true;
    // An overload, an abstract method, or a field that only has a type.
    case 'FunctionDeclaration':
    case 'MethodDeclaration':
      return !statement.getChild('Block');
    case 'PropertyDeclaration':
      return (
        !statement.getChild('Equals') &&
        !statement.getChild('Decorator') &&
        !statement.getChild('PrivatePropertyDefinition')
      );
    case 'ImportDeclaration':
      return statement.getChild('from') !== null && importedNames(statement, text).length === 0;
    case 'ExportDeclaration':
      // The parser is not shown the types in a list of exports.
      if (statement.getChild('type') || statement.getChild('ExportGroup')?.firstChild?.nextSibling?.name === '}')
        return true;
      return last !== undefined && isInert(last, text);
    case 'NamespaceDeclaration':
      return namedChildren(last).every((each) => isInert(each, text));
    case 'ReturnStatement':
      // A function that reaches its end returns `undefined`, which few callers can tell from `false`.
      return /^(undefined|false)?$/.test(text(last)) && isLastIn(statement, ...FUNCTIONS);
    case 'ContinueStatement':
      return !last && isLastIn(statement, 'ForStatement', 'WhileStatement');
    case 'ExpressionStatement':
    case 'VariableDeclaration': {
      const [string] = text(statement).includes('\n') ? [] : descendants(statement, 'String');
      return string !== undefined && (/^.use strict.$/.test(text(last)) || isVersion(string, text));
    }
    default:
      return false;
  }
}

/** Whether a string is the project's version number. */
export function isVersion(string: SyntaxNode, text: TextOf): boolean {
  const { parent } = string;
  if (!parent || !/^.v?\d/.test(text(string)) || enclosing(string, 'Block', 'ArgList', 'ArrayExpression')) return false;
  // In an object, it has to be what the module exports.
  const isProperty = parent.name === 'Property';
  if (isProperty && !/^(module\.exports|export default)\b/.test(text(parent.parent?.parent))) return false;
  return isVersionNumber(text(parent).slice(0, string.from - parent.from), text(string));
}
