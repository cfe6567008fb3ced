// The statements that make no difference to what Go code does.

import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';
import { isVersionNumber } from '../../syntax/literals.ts';
import { enclosing, isLastIn } from '../../syntax/tree.ts';

export const FUNCTIONS = ['FunctionDecl', 'MethodDecl', 'FunctionLiteral'];
/** Such as `_ = x` and `var _ Reader = (*File)(nil)`, which are only for the compiler. */
const FOR_COMPILER = /^(_ = [\w.]+$|(var )?_ +[\w.]+ += )/;

/** Imports count as inert because the code that uses one decides whether it is there. */
export function isInert(statement: SyntaxNode, text: TextOf): boolean {
  if (['PackageClause', 'ImportDecl'].includes(statement.name)) return true;
  const code = text(statement);
  if (code === 'return') return isLastIn(statement, ...FUNCTIONS);
  if (code === 'continue') return isLastIn(statement, 'ForStatement');
  const value = (statement.getChild('ConstSpec') ?? statement.getChild('VarSpec') ?? statement).lastChild;
  return FOR_COMPILER.test(code) || (value?.name === 'String' && isVersion(value, text));
}

/** Whether a string is the project's version number. */
export function isVersion(string: SyntaxNode, text: TextOf): boolean {
  const spec = string.parent;
  if (!spec?.name.endsWith('Spec') || enclosing(spec, 'Block')) return false;
  return isVersionNumber(text(spec).slice(0, string.from - spec.from), text(string));
}
