// Reads the functions, classes and assignments of a test module into plain data, which is kept for later versions.

import type { SyntaxNode } from '@lezer/common';
import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { descendants } from '../../syntax/tree.ts';
import { outline, ownNodes, type PythonDefinition } from './outline.ts';
import { CLASS_CONTINUED, sectionsOf } from './sections.ts';
import { PythonFile } from './syntax.ts';

/** A statement that gives a name its value or adds to it, such as a table of cases, a helper or a fixture. */
export interface Binding {
  name: string;
  code: string;
  /** The names that the statement mentions. */
  mentions: string[];
}

/** A test's `code` is without its name. */
type ScopeFunction = Binding & ({ kind: 'test' } | { kind: 'helper' });

/** The module, or a class. */
export interface Scope {
  kind: 'scope';
  name: string;
  bases: string[];
  decorators: Binding[];
  statements: Binding[];
  members: (Scope | ScopeFunction)[];
}

const MAX_KNOWN_SECTIONS = 20_000;

const readSection = memoized(readWholeModule, String, MAX_KNOWN_SECTIONS);

/**
 * Parses only the sections that no earlier module had. Code that the grammar rejects then spoils only its own section,
 * where `readWholeModule` may lose all the tests after it. Otherwise the two give the same.
 */
export function readModule(text: string): Scope {
  const module: Scope = { kind: 'scope', name: '', bases: [], decorators: [], statements: [], members: [] };
  for (const section of sectionsOf(text)) {
    const scope = readSection(section);
    const members = [...scope.members];
    if (section.startsWith(CLASS_CONTINUED)) {
      const [start, rest] = [module.members.pop(), members[0]];
      if (start?.kind !== 'scope' || rest?.kind !== 'scope') return readWholeModule(text);
      const statements = [...start.statements, ...rest.statements];
      members[0] = { ...start, statements, members: [...start.members, ...rest.members] };
    }
    for (const member of members) module.members.push(member);
    for (const statement of scope.statements) module.statements.push(statement);
  }
  return module;
}

export function readWholeModule(text: string): Scope {
  const file = new PythonFile(text);
  return scopeOf(file, outline(file));
}

function scopeOf(file: PythonFile, scope: PythonDefinition): Scope {
  const statements = ownNodes(scope, 'AssignStatement', 'UpdateStatement', 'ExpressionStatement');
  return {
    kind: 'scope',
    name: scope.name,
    bases: (scope.node.getChild('ArgList')?.getChildren('Expression') ?? []).map((node) => file.text(node)),
    decorators: scope.statement.getChildren('Decorator').map((node) => bindingOf(file, '', node)),
    statements: statements.map((node) => bindingOf(file, /^[\p{L}\d_]+/u.exec(file.text(node))?.[0] ?? '', node)),
    members: scope.members.map((member) => (member.kind === 'class' ? scopeOf : functionOf)(file, member)),
  };
}

/** A test is a function whose name starts with `test`, as pytest and unittest look for them. */
function functionOf(file: PythonFile, { name, statement }: PythonDefinition): ScopeFunction {
  const { code, mentions } = bindingOf(file, name, statement);
  const isFixture = statement.getChildren('Decorator').some((node) => /^@[\w.]*fixture\b/.test(file.text(node)));
  if (isFixture || !name.startsWith('test')) return { kind: 'helper', name, code, mentions };
  return { kind: 'test', name, code: code.replace(`def ${name}`, 'def '), mentions };
}

function bindingOf(file: PythonFile, name: string, node: SyntaxNode): Binding {
  const lines = file.codeLines(node);
  const margin = lines[0]?.search(/\S/);
  return {
    name,
    code: lines.map((line) => line.replace(/^\s+/, (indent) => indent.slice(margin))).join('\n'),
    mentions: [...new Set(descendants(node, 'VariableName', 'PropertyName').map((each) => file.text(each)))],
  };
}
