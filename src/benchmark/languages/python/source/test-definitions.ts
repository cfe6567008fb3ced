import type { SyntaxNode } from '@lezer/common';
import { distinct, groupBy } from '../../../../dataset/text/order.ts';
import type { TestDefinition } from '../../../run/source-reader.ts';
import { flattened } from '../../syntax/outline.ts';
import { descendants } from '../../syntax/tree.ts';
import { outline, ownNodes, type PythonDefinition } from './outline.ts';
import { PythonFile } from './syntax.ts';

/** A statement that gives a name its value or adds to it, such as a table of cases, a helper or a fixture. */
interface Binding {
  name: string;
  code: string;
  /** The names that the statement mentions. */
  mentions: string[];
}

/** Lists the functions and methods whose names start with `test`, as pytest and unittest look for them. */
export function testDefinitions(text: string): TestDefinition[] {
  const file = new PythonFile(text);
  const module = outline(file);
  const scopes = flattened(module).filter(({ kind }) => kind !== 'function');
  const bindings = new Map(scopes.map((scope) => [scope, bindingsOf(file, scope)]));
  return scopes.flatMap((scope) => {
    const owners = withBases(file, scope, scopes);
    const visible = [...new Set([...owners, module])].flatMap((owner) => bindings.get(owner) ?? []);
    const byName = groupBy(visible, ({ name }) => name);
    const decorators = scope.statement.getChildren('Decorator').map((node) => bindingOf(file, '', node));
    // A later definition replaces an earlier one, and a class's own replaces that of its base.
    const members = new Map(owners.toReversed().flatMap((owner) => owner.members.map((each) => [each.name, each])));
    return [...members.values()]
      .filter((member) => isTest(file, member))
      .map(({ name, statement }) => {
        const own = bindingOf(file, name, statement);
        return {
          qualifiedName: scope.kind === 'module' ? name : `${scope.qualifiedName}.${name}`,
          name,
          code: own.code.replace(`def ${name}`, 'def '),
          referencedCode: distinct(
            [...decorators, ...referenced([own, ...decorators], byName)].map(({ code }) => code),
          ).join('\n'),
        };
      });
  });
}

/** Reads a pytest id such as `tests/test_a.py::Class::test_b[1]`. Before version 4, pytest put `::()` after a class. */
export function namesOfTest(id: string): Pick<TestDefinition, 'qualifiedName' | 'name'> {
  const path = id.slice(id.indexOf('::') + 2).replace(/\[.*/s, '');
  const parts = path.split('::').filter((part) => part !== '()');
  return { qualifiedName: parts.join('.'), name: parts.at(-1) ?? '' };
}

function isTest(file: PythonFile, { kind, name, statement }: PythonDefinition): boolean {
  const isFixture = statement.getChildren('Decorator').some((node) => /^@[\w.]*fixture\b/.test(file.text(node)));
  return kind === 'function' && name.startsWith('test') && !isFixture;
}

/** Lists a class and, nearest first, the classes of the same file that it inherits from. */
function withBases(file: PythonFile, scope: PythonDefinition, scopes: PythonDefinition[]): PythonDefinition[] {
  const found = new Set([scope]);
  for (const { node } of found) {
    for (const argument of node.getChild('ArgList')?.getChildren('Expression') ?? []) {
      const name = file.text(argument);
      const base = scopes.findLast((other) => other.qualifiedName === name && other.node.from < node.from);
      if (base) found.add(base);
    }
  }
  return [...found];
}

function bindingsOf(file: PythonFile, scope: PythonDefinition): Binding[] {
  const statements = ownNodes(scope, 'AssignStatement', 'UpdateStatement', 'ExpressionStatement');
  const helpers = scope.members.filter((member) => member.kind === 'function' && !isTest(file, member));
  return [
    ...statements.map((node) => bindingOf(file, /^[\p{L}\d_]+/u.exec(file.text(node))?.[0] ?? '', node)),
    ...helpers.map(({ name, statement }) => bindingOf(file, name, statement)),
  ];
}

function bindingOf(file: PythonFile, name: string, node: SyntaxNode): Binding {
  const lines = file.codeLines(node);
  const margin = lines[0]?.search(/\S/);
  return {
    name,
    code: lines.map((line) => line.replace(/^\s+/, (indent) => indent.slice(margin))).join('\n'),
    mentions: descendants(node, 'VariableName', 'PropertyName').map((each) => file.text(each)),
  };
}

/** Lists the bindings that these mention, directly or through one another. */
function referenced(start: Binding[], byName: Map<string, Binding[]>): Binding[] {
  const names = new Set(start.flatMap(({ mentions }) => mentions));
  for (const name of names) {
    for (const mentioned of byName.get(name)?.flatMap(({ mentions }) => mentions) ?? []) names.add(mentioned);
  }
  return [...names].flatMap((name) => byName.get(name) ?? []);
}
