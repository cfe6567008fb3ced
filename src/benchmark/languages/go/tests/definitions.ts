// Finds the tests that a file defines: functions, examples that have an output, and the methods of suites.

import type { SyntaxNode } from '@lezer/common';
import { distinct, groupBy } from '../../../../dataset/text/order.ts';
import type { TestDefinition } from '../../../run/source-reader.ts';
import { descendants, namedChildren } from '../../syntax/tree.ts';
import { GoFile } from '../code/parse.ts';
import { isSuiteMethod, TEST_FUNCTION } from './names.ts';

export interface GoTest extends TestDefinition {
  node: SyntaxNode;
  /** Set for a method: the type of its suite. */
  suite?: string;
  /** The names that the test uses, itself or through what else its file declares. */
  mentions: Set<string>;
}

interface Declaration {
  node: SyntaxNode;
  /** A method is declared under the name of its type, since whatever uses that type may call it. */
  name: string;
  method?: string;
}

const OUTPUT = /^(\/\/|\/\*)\s*(unordered )?output:/i;

export function testDefinitions(text: string): TestDefinition[] {
  return testsIn(new GoFile(text)).map(({ node, suite, mentions, ...definition }) => definition);
}

/** A method's qualified name starts with the test that runs its suite or, if another file has that test, with its type. */
export function testsIn(file: GoFile): GoTest[] {
  const declarations = namedChildren(file.root).flatMap((node) => declarationsOf(file, node));
  const tests = declarations.filter((each) => isTest(file, each));
  const others = groupBy(
    declarations.filter((each) => !tests.includes(each)),
    ({ name }) => name,
  );
  const mentionsOf = new Map(
    declarations.map(({ node }) => [
      node,
      descendants(node, 'VariableName', 'TypeName').map((each) => file.text(each)),
    ]),
  );
  const found = tests.map(({ node, name: declared, method }): GoTest => {
    const mentions = new Set(mentionsOf.get(node));
    for (const name of mentions)
      for (const other of others.get(name) ?? [])
        for (const next of mentionsOf.get(other.node) ?? []) mentions.add(next);
    const referenced = [...mentions].flatMap((name) => others.get(name) ?? []);
    const name = method ?? declared;
    return {
      ...{ node, name, qualifiedName: name, suite: method && declared, mentions },
      code: [
        codeOf(file, node).replace(`${name}(`, '('),
        ...(name.startsWith('Example') ? outputOf(file, node) : []),
      ].join('\n'),
      referencedCode: distinct(referenced.map((each) => codeOf(file, each.node))).join('\n'),
    };
  });
  return found.flatMap((test) => {
    if (test.suite === undefined) return test;
    const runners = runnersOf(test.suite, found).map(({ name }) => name);
    return (runners.length > 0 ? runners : [test.suite]).map((owner) => ({
      ...test,
      qualifiedName: `${owner}/${test.name}`,
    }));
  });
}

/** Picks the test functions that may run a suite. */
export function runnersOf<Test extends Pick<GoTest, 'suite' | 'mentions'>>(suite: string, tests: Test[]): Test[] {
  return tests.filter((test) => test.suite === undefined && test.mentions.has(suite));
}

function declarationsOf(file: GoFile, node: SyntaxNode): Declaration[] {
  if (node.name === 'MethodDecl') {
    const [type] = descendants(node.getChild('Parameters') ?? node, 'TypeName');
    return [{ node, name: file.text(type), method: file.text(node.getChild('FieldName')) }];
  }
  if (!/^(Function|Var|Const|Type)Decl$/.test(node.name)) return [];
  const specs = node.name === 'FunctionDecl' ? [node] : namedChildren(node.getChild('SpecList') ?? node);
  return specs.flatMap((spec) => spec.getChildren('DefName').map((name) => ({ node: spec, name: file.text(name) })));
}

function isTest(file: GoFile, { node, name, method }: Declaration): boolean {
  const parameters = file.text(node.getChildren('Parameters')[method === undefined ? 0 : 1]);
  if (method !== undefined) return isSuiteMethod(method) && parameters === '()';
  if (node.name !== 'FunctionDecl' || !TEST_FUNCTION.test(name)) return false;
  return name.startsWith('Example') ? outputOf(file, node).length > 0 : !/\bM\s*\)$/.test(parameters);
}

/** Lists the comments that say what an example prints. Without them, Go does not run it. */
function outputOf(file: GoFile, example: SyntaxNode): string[] {
  const comments = descendants(example, 'LineComment', 'BlockComment').map((node) => file.text(node).trim());
  const start = comments.findLastIndex((comment) => OUTPUT.test(comment));
  return start === -1 ? [] : comments.slice(start);
}

/** gofmt aligns the fields of a table anew when a longer one is added, so the spaces that align them are left out. */
function codeOf(file: GoFile, node: SyntaxNode): string {
  return file
    .codeLines(node)
    .map((line) => line.trim().replace(/^([\p{L}\d_]+:?) +/u, '$1 '))
    .join('\n');
}
