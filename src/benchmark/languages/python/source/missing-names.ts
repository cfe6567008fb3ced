// Tells a feature from a fix: a feature's tests fail on the parent because they use a name that it does not have yet.

import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { flattened } from '../../syntax/outline.ts';
import { descendants } from '../../syntax/tree.ts';
import { outline, ownNodes, type PythonDefinition } from './outline.ts';
import { PythonFile } from './syntax.ts';

const MISSING_IMPORT = /\bImportError: cannot import name '?(\w+)/;
const MISSING_GLOBAL = /\bNameError: (?:global )?name '(\w+)' is not defined/;
const MISSING_ATTRIBUTE = /\bAttributeError: (?:(.*) (?:has no|does not have the) attribute '(\w+)'|(\w+)$)/;
const MISSING_KEYWORD = /\bTypeError: .*(?:unexpected keyword arguments?:? \W*(\w+)|'(\w+)' is an invalid keyword)/;
/** The special method that an object lacks, by the words of the TypeError that Python raises for it. */
const SPECIAL_METHODS = Object.entries({
  'does not support the asynchronous context manager protocol': '__aenter__',
  'does not support the context manager protocol': '__enter__',
  'object is not iterable': '__iter__',
  'object is not subscriptable': '__getitem__',
  'object is not callable': '__call__',
  'has no len()': '__len__',
});
const BUILT_IN_OBJECT = /^'(NoneType|bool|int|float|str|unicode|bytes|list|tuple|dict|set|generator)' object$/;

/**
 * Whether a failure is only for a name or keyword that the fix adds. If the parent's own code already uses the name,
 * as with a forgotten import, the failure is a defect.
 */
export function lacksName(why: string, fix: BeforeAndAfter<string>): boolean {
  const [, imported] = MISSING_IMPORT.exec(why) ?? [];
  const [, global] = MISSING_GLOBAL.exec(why) ?? [];
  const [, owner = '', ...attributes] = MISSING_ATTRIBUTE.exec(why) ?? [];
  const [, ...keywords] = MISSING_KEYWORD.exec(why) ?? [];
  const special = SPECIAL_METHODS.find(([words]) => why.startsWith('TypeError') && why.includes(words))?.[1];
  const [attribute, keyword] = [attributes.find(Boolean) ?? special, keywords.find(Boolean)];
  const name = imported ?? global ?? attribute ?? keyword;
  if (name === undefined || BUILT_IN_OBJECT.test(owner)) return false;

  const [before, after] = [new PythonFile(fix.before), new PythonFile(fix.after)];
  const scopesWithName = (file: PythonFile): string[] =>
    flattened(outline(file))
      .filter((scope) => (keyword ? keywordsOf(file, scope) : namesOf(file, scope)).includes(name))
      .map(({ qualifiedName }) => qualifiedName);
  const old = scopesWithName(before);
  const gained = scopesWithName(after).filter((scope) => !old.includes(scope));
  if (keyword) return gained.length > 0;
  // A module may make its functions from a class's members, so a name that is new anywhere counts.
  if (imported) return gained.includes('') || (old.length === 0 && gained.length > 0);
  if (global) return gained.includes('') && !texts(before, descendants(before.root, 'VariableName')).includes(name);
  const usesAttribute = (scope: PythonDefinition): boolean =>
    gained.includes(scope.qualifiedName) &&
    scope.kind === 'class' &&
    texts(before, descendants(scope.node, 'MemberExpression')).includes(`self.${name}`);
  return gained.length > 0 && !flattened(outline(before)).some(usesAttribute);
}

/** Lists a function's parameters, and its strings if it takes `**kwargs`, from which it may read a keyword by name. */
function keywordsOf(file: PythonFile, scope: PythonDefinition): string[] {
  // The fields of a data class are the keywords of its constructor.
  if (scope.kind === 'class') return texts(file, assigned(ownNodes(scope, 'AssignStatement')));
  const parameters = scope.node.getChild('ParamList');
  const names = parameters?.getChildren('VariableName').filter((node) => node.prevSibling?.name !== 'AssignOp') ?? [];
  const strings = file.text(parameters).includes('**') ? descendants(scope.node, 'String') : [];
  return [...texts(file, names), ...texts(file, strings).map((string) => string.slice(1, -1))];
}

/** Lists the names that a module or a class defines, with the attributes that a class's methods set. */
function namesOf(file: PythonFile, scope: PythonDefinition): string[] {
  if (scope.kind === 'function') return [];
  const imported = ownNodes(scope, 'ImportStatement').flatMap((node) => node.getChildren('VariableName', 'import'));
  const attributes = scope.kind === 'class' ? assigned(descendants(scope.node, 'AssignStatement')) : [];
  const variables = texts(file, [...imported, ...assigned(ownNodes(scope, 'AssignStatement'))]);
  return [
    ...scope.members.map(({ name }) => name),
    ...variables.map((target) => target.replace(/.*\./, '')),
    ...texts(file, attributes).flatMap((target) => /^(?:self|cls)\.(\w+)$/.exec(target)?.[1] ?? []),
  ];
}

/** Lists the targets of assignments. */
function assigned(statements: SyntaxNode[]): SyntaxNode[] {
  return statements.flatMap((statement) => {
    const end = statement.getChildren('AssignOp').at(-1)?.from ?? statement.to;
    return statement.getChildren('Expression').filter(({ to }) => to <= end);
  });
}

function texts(file: PythonFile, nodes: SyntaxNode[]): string[] {
  return nodes.map((node) => file.text(node));
}
