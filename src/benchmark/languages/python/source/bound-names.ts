// Where Python code gives a name its value.

import type { SyntaxNode } from '@lezer/common';
import type { TextOf } from '../../../run/mutation-rules.ts';

/** Whether a `VariableName` is defined here: as a function, a class, a parameter, or the target of `=`, `for` or `as`. */
export function isDefinition(name: SyntaxNode): boolean {
  const { parent, prevSibling } = name;
  if (!parent || parent.name === 'ImportStatement') return false;
  if (['def', 'class', 'as'].includes(prevSibling?.name ?? '')) return true;
  if (parent.name === 'ParamList') return prevSibling?.name !== 'AssignOp';
  if (parent.name === 'TupleExpression') return isDefinition(parent);
  if (parent.name === 'AssignStatement' || parent.name === 'NamedExpression')
    return parent.getChildren('AssignOp').some(({ from }) => from >= name.to);
  let before = prevSibling;
  while (before && before.name !== 'for' && before.name !== 'in') before = before.prevSibling;
  return before?.name === 'for';
}

/** Lists the names that an `import` statement binds. */
export function importedNames(statement: SyntaxNode, text: TextOf): { name: string; source: string }[] {
  if (statement.name !== 'ImportStatement') return [];
  const code = text(statement).replace(/#.*|[()\\]/g, ' ');
  const [, module = '', list = ''] = /^(?:from\s*(.*?)\s*)?\bimport\b(.*)/s.exec(code) ?? [];
  return (list.match(/[^,\s][^,]*/g) ?? []).map((item) => {
    const [path = '', , alias] = item.trim().split(/\s+/);
    return { name: alias ?? path.replace(/\..*/, ''), source: `${module} ${path}` };
  });
}
