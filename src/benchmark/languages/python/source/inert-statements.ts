// The statements that make no difference to what Python code does.

import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import { descendants, isLastIn } from '../../syntax/tree.ts';

const VERSION_NAME = /^_*(version(_?(info|tuple|str|string))?|release|major|minor|micro|patch)_*$/i;
/** How a statement starts that does nothing, is for type checkers, or only describes its module. */
const INERT_START = [
  /^(pass|\.\.\.)$/,
  /^from\s+__future__\b/,
  /^__(all|author|copyright|date|doc)__\b/,
  /^@(\w+\.)?overload\b/,
  /^type\s+\w/,
  /^assert\s+(isinstance\(|[\w.]+\s+is\s+not\s+None\b)/,
  /^class\s+\w+\([^)]*\b(Protocol|TypedDict)\b/,
];

export function isInert(statement: SyntaxNode, text: TextOf): boolean {
  const code = text(statement);
  if (isDocstring(statement) || INERT_START.some((pattern) => pattern.test(code))) return true;
  switch (statement.name) {
    case 'AssignStatement':
      return !statement.getChild('AssignOp') || setsVersion(statement, text);
    case 'IfStatement':
      return /^if\s+(\w+\.)?TYPE_CHECKING\s*:/.test(code) && statement.getChildren('Body').length === 1;
    case 'ReturnStatement':
      // A function that reaches its end returns `None`, which few callers can tell from `False`.
      return /^return(\s+(None|False))?$/.test(code) && isLastIn(statement, 'FunctionDefinition');
    case 'ContinueStatement':
      return isLastIn(statement, 'ForStatement', 'WhileStatement');
    default:
      return false;
  }
}

export function isDocstring({ name, firstChild, lastChild }: SyntaxNode): boolean {
  return name === 'ExpressionStatement' && firstChild?.name === 'String' && lastChild?.from === firstChild.from;
}

/** Whether an assignment sets the project's version number. */
export function setsVersion(assignment: SyntaxNode, text: TextOf): boolean {
  const names = descendants(assignment, 'VariableName');
  return assignment.parent?.type.isTop === true && names.every((name) => VERSION_NAME.test(text(name)));
}
