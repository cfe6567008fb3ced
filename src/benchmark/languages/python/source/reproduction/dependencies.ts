// Finds the statements of a test, and of its file, on which some code depends.

import type { SyntaxNode } from '@lezer/common';
import { descendants } from '../../../syntax/tree.ts';
import type { PythonDefinition } from '../outline.ts';
import { expressionsIn, type PythonFile } from '../syntax.ts';

const SET_UP = /^(?:setUp|setUpClass|setup|setup_method|setup_class)$/;

/** Lists the names in some code. An attribute of the test's own object counts as a name, such as `self.parser`. */
export function namesIn(file: PythonFile, node: SyntaxNode): string[] {
  return descendants(node, 'VariableName')
    .filter(({ parent, nextSibling }) => !(parent?.name === 'ArgList' && nextSibling?.name === 'AssignOp'))
    .map((name) =>
      /^(self|cls)$/.test(file.text(name)) ? file.text(name.parent).replace(/^cls/, 'self') : file.text(name),
    );
}

/** Whether a statement may matter to code that uses these names: it gives one its value, or is there for its effect. */
export function affects(file: PythonFile, statement: SyntaxNode, names: Set<string>): boolean {
  if (statement.name === 'ExpressionStatement') return !statement.firstChild?.name.endsWith('String');
  if (statement.name === 'DecoratedStatement' && /regist|hook|route|command/.test(file.text(statement.firstChild)))
    return true;
  const bound = boundNames(file, statement);
  const setsAttribute = statement.firstChild?.name === 'MemberExpression' && !bound[0]?.startsWith('self.');
  return bound.length === 0 || setsAttribute || bound.some((name) => names.has(name));
}

/** Returns the code outside a test that defines these names, in the order of the file. It adds the names that this code uses. */
export function definitionsOf(file: PythonFile, scopes: PythonDefinition[], names: Set<string>): string[] {
  const statements = scopes.flatMap(({ kind, node, members }) => {
    const setUp = members.filter(({ name }) => kind === 'class' && SET_UP.test(name));
    const own = [node, ...setUp.map((each) => each.node)].flatMap((each) =>
      (each.getChild('Body') ?? each).getChildren('Statement'),
    );
    return own.map((statement) => {
      const bound = boundNames(file, statement).filter(
        (name) => !/^test|^Test/.test(name) || statement.name === 'AssignStatement',
      );
      return { statement, bound: kind === 'class' ? bound.flatMap((name) => [name, `self.${name}`]) : bound };
    });
  });
  const needed = new Set<SyntaxNode>();
  for (const name of names) {
    for (const { statement } of statements.filter(({ bound }) => bound.includes(name))) {
      needed.add(statement);
      if (statement.name !== 'ImportStatement') for (const used of namesIn(file, statement)) names.add(used);
    }
  }
  return [...needed]
    .sort((a, b) => a.from - b.from)
    .flatMap((statement) => {
      if (statement.name !== 'ImportStatement') return file.code(statement);
      const [, from = '', list = ''] = /^(.*?\bimport\b)(.*)/s.exec(file.code(statement).replace(/[()\\]/g, '')) ?? [];
      const used = list.split(',').filter((each) => names.has(importedName(each)));
      return /\b(pytest|unittest)$/.test(list) ? [] : `${from} ${used.map((each) => each.trim()).join(', ')}`;
    });
}

function boundNames(file: PythonFile, statement: SyntaxNode): string[] {
  const definition = statement.name === 'DecoratedStatement' ? statement.lastChild : statement;
  if (definition?.name.endsWith('Definition')) return [file.text(definition.getChild('VariableName'))];
  if (statement.name === 'ImportStatement')
    return file
      .code(statement)
      .replace(/^.*?\bimport\b|[()\\]/gs, (part) => (part.length > 1 ? '' : ' '))
      .split(',')
      .map(importedName);
  const operator = statement.getChildren('AssignOp').at(-1) ?? statement.getChild('UpdateOp');
  const targets = expressionsIn(statement).filter(({ to }) => operator && to <= operator.from);
  return targets.flatMap((target) => namesIn(file, target));
}

/** `a.b` binds `a`, and `a.b as c` binds `c`. */
function importedName(clause: string): string {
  return clause.trim().split(/\s+/).at(-1)?.split('.')[0] ?? '';
}
