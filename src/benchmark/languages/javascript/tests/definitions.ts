import type { SyntaxNode } from '@lezer/common';
import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { distinct, groupBy } from '../../../../dataset/text/order.ts';
import type { TestDefinition } from '../../../run/source-reader.ts';
import { descendants, namedChildren, type Range } from '../../syntax/tree.ts';
import { JavaScriptFile } from '../code/parse.ts';
import { helperAround, type TestCall, testCalls } from './calls.ts';
import { ANY_TEXT, patternOf, SEPARATOR } from './ids.ts';

/** Some code, without the tests in it. */
interface Part {
  code: string;
  mentions: string[];
}

/** A statement, with the names that it gives a value or adds to. */
interface Binding extends Part {
  names: string[];
}

const BLOCKS = ['Script', 'Block'];

/** Lists a file's tests. Those with the same titles are one, as they have one id. */
export function testDefinitions(text: string): TestDefinition[] {
  const file = new JavaScriptFile(text);
  const calls = testCalls(file);
  const partOf = partReader(file, calls);
  const bindingsIn = memoized(
    (block: SyntaxNode): Binding[] =>
      namedChildren(block).map((each) => ({ ...partOf(each), names: namesSetBy(file, each) })),
    ({ name, from }) => `${name} ${from}`,
  );
  const callersOf = memoized((helper: string): Part[] => {
    const statements = descendants(file.root, 'ExpressionStatement', 'ForStatement');
    return statements
      .filter((each) => file.text(each).includes(helper))
      .map(partOf)
      .filter(({ mentions }) => mentions.includes(helper));
  }, String);

  /** Lists what decides a test's cases: the loops and tables around it, and the calls of the helper that it is in. */
  function referencedBy(test: TestCall, own: Part): Part[] {
    const [around, visible]: [Part[], Binding[]] = [[], []];
    for (let child = test.node, at = child.parent; at; child = at, at = at.parent) {
      if (BLOCKS.includes(at.name)) visible.push(...bindingsIn(at));
      else around.push(...namedChildren(at).flatMap((each) => (each.from === child.from ? [] : partOf(each))));
    }
    const helper = helperAround(test.node);
    const start = [...around, ...(helper ? callersOf(file.text(helper)) : [])];
    const names = new Set([own, ...start].flatMap(({ mentions }) => mentions));
    const bindingsOf = (name: string): Binding[] => visible.filter((binding) => binding.names.includes(name));
    for (const name of names)
      for (const other of bindingsOf(name).flatMap(({ mentions }) => mentions)) names.add(other);
    return [...start, ...[...names].flatMap(bindingsOf)];
  }

  const tests = calls.filter(({ kind }) => kind === 'test');
  return Array.from(groupBy(tests, qualifiedNameOf), ([qualifiedName, group]) => {
    const own = group.map((test) => ({ test, part: partOf(test.node) }));
    const title = group[0].titles.at(-1) ?? '';
    const referenced = own.flatMap(({ test, part }) => referencedBy(test, part));
    return {
      qualifiedName,
      // A title that is all made at run time would by itself select every test.
      name: qualifiedName.includes(ANY_TEXT) ? qualifiedName : title,
      pattern: patternOf(qualifiedName),
      code: own.map(({ part }) => part.code).join('\n'),
      referencedCode: distinct(referenced.map(({ code }) => code)).join('\n'),
    };
  });
}

/** Removes the tests of these qualified names, each with the blank lines before it. */
export function withoutTests(text: string, qualifiedNames: string[]): string {
  const file = new JavaScriptFile(text);
  const named = testCalls(file).filter(
    (call) => call.kind === 'test' && qualifiedNames.includes(qualifiedNameOf(call)),
  );
  const outermost = named.filter(({ node }) => !named.some((other) => isInside(node, other.node)));
  return outermost.reduceRight((rest, { node }) => {
    const statement = statementOf(node);
    const isListed = statement.name === 'ExpressionStatement' && BLOCKS.includes(statement.parent?.name ?? '');
    const { from, to } = file.lineRange(statement);
    const hasOwnLines = file.startsLine(statement) && /^\s*(\/\/.*\s*)?$/.test(file.text({ from: statement.to, to }));
    if (!isListed || !hasOwnLines) return `${rest.slice(0, node.from)}undefined${rest.slice(node.to)}`;
    const start = file.commentsAbove(statement).map((comment) => file.lineRange(comment).from)[0] ?? from;
    return rest.slice(0, start).replace(/(?<=\n)(\r?\n)+$/, '') + rest.slice(to);
  }, text);
}

function qualifiedNameOf({ titles }: TestCall): string {
  return titles.join(SEPARATOR);
}

/** Returns a function that reads a node without the suites and tests inside it, and without any fixed title. */
function partReader(file: JavaScriptFile, calls: TestCall[]): (node: SyntaxNode) => Part {
  const statements = calls.map(({ node }) => statementOf(node));
  const titles = calls.map(({ titleNode }) => titleNode).filter(({ name }) => name === 'String');
  return (node) => {
    const isOwn = (statement: SyntaxNode): boolean => node.name === 'CallExpression' && statement.from === node.from;
    const omitted = [...statements, ...titles].filter(
      (each) => each.from >= node.from && each.to <= node.to && !isOwn(each),
    );
    if (omitted.some(({ from, to }) => from === node.from && to === node.to)) return { code: '', mentions: [] };
    // In `{ name }`, the name is a property's and a variable's.
    const names = descendants(node, 'VariableName', 'PropertyDefinition');
    return {
      code: file
        .codeLines(node, omitted)
        .map((line) => line.trim())
        .join('\n'),
      mentions: names.filter((name) => !omitted.some((each) => isInside(name, each))).map((name) => file.text(name)),
    };
  };
}

/** An import is left out, since one more name in it changes no test. */
function namesSetBy(file: JavaScriptFile, statement: SyntaxNode): string[] {
  if (statement.name === 'ExpressionStatement')
    return /^[\w$]+(?=\S* = |\S*\.(?:push|unshift|set|add)\()/.exec(file.text(statement)) ?? [];
  if (statement.name === 'ImportDeclaration' || /^[^=]*= *require\(/.test(file.text(statement))) return [];
  const declaration = statement.name === 'ExportDeclaration' ? (statement.lastChild ?? statement) : statement;
  const targets = namedChildren(declaration).filter(({ name }) => /^VariableDefinition$|Pattern$/.test(name));
  return targets.flatMap((target) => descendants(target, 'VariableDefinition')).map((name) => file.text(name));
}

/** Returns the statement that is only this call, with or without `await`, or else the call. */
function statementOf(call: SyntaxNode): SyntaxNode {
  const outer = call.parent?.name === 'AwaitExpression' ? call.parent.parent : call.parent;
  return outer?.name === 'ExpressionStatement' ? outer : call;
}

function isInside(inner: Range, outer: Range): boolean {
  return inner.from > outer.from && inner.to <= outer.to;
}
