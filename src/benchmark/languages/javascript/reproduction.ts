// Reads the tests of vitest, jest, mocha, tape and `node:test`, for a report of a failure.

import type { SyntaxNode } from '@lezer/common';
import type { SourceReader } from '../../run/source-reader.ts';
import { reproduce } from '../reproduction/reproduction.ts';
import { type Check, equality, inWords, type Scope, type TestSyntax, truth } from '../reproduction/test-syntax.ts';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { namedChildren, walk } from '../syntax/tree.ts';
import { JavaScriptFile } from './code/parse.ts';

const DEFINES_TEST = /^(describe|it|test|suite|context|specify|tape)\b|^\w+\.(test|it)$/;
/** The object that has the checks: Node's or chai's `assert`, or tape's test, as in `t`, `st` and `s2t`. */
const ASSERTS =
  /^(?:(?:t\.)?assert(?:\.strict)?|[a-z]{0,2}\d?t\d?|test)\.(\w+)$|^(assert|(?:deep|strict|deepStrict)Equal)$/;
const EQUALS = /^(to\.?)?(be|is|same|(be\.)?(deep\.?|strict|loose)*(equals?|eql|eq)|MatchInlineSnapshot)$/i;
/** The checks of one value. Further arguments are a message, which may describe the fix. */
const OF_ONE_VALUE: Record<string, boolean> = {
  assert: true,
  ok: true,
  true: true,
  isTrue: true,
  notOk: false,
  false: false,
  isFalse: false,
};
const FUNCTION = /^(ArrowFunction|FunctionExpression)$/;

const javascriptTests: TestSyntax = {
  tables: ['ArrayExpression', 'ObjectExpression'],
  raises: 'throws',
  firstCompared: 'actual',
  scopeOf,
  checkOf,
  boundNames,
  isBookkeeping: (code) =>
    /^(\w+\.(end|plan|comment|timeout|assertions|hasAssertions)\(\d*\)|done\(\)|['"]use strict['"]);?$/.test(code) &&
    !/^(res|req)/.test(code),
  header: importOf,
};

export const reproduction: SourceReader['reproduction'] = (text, cases) =>
  reproduce(javascriptTests, new JavaScriptFile(text.after), text, cases);

/** Finds the expression that a statement consists of, without `await` and `return`. */
function expressionOf(node: SyntaxNode): SyntaxNode {
  const isWrapper = /^(ExpressionStatement|ReturnStatement|AwaitExpression)$/.test(node.name);
  const [inner] = isWrapper ? namedChildren(node) : [];
  return inner ? expressionOf(inner) : node;
}

function scopeOf(file: ParsedFile, statement: SyntaxNode): Scope | undefined {
  const call = expressionOf(statement);
  const callee = call.firstChild;
  if (call.name !== 'CallExpression' || !callee || !DEFINES_TEST.test(file.text(callee))) return undefined;
  const args = namedChildren(call.getChild('ArgList'));
  const body = args.findLast(({ name }) => FUNCTION.test(name))?.lastChild;
  const [table] = /\.(each|for)$/.test(file.text(callee.firstChild)) ? namedChildren(callee.getChild('ArgList')) : [];
  return body && args[0] ? { title: FUNCTION.test(args[0].name) ? callee : args[0], body, table } : undefined;
}

function checkOf(file: ParsedFile, statement: SyntaxNode): Check | undefined {
  const whole = expressionOf(statement);
  const argumentsOf = (call: SyntaxNode): SyntaxNode[] => namedChildren(call.getChild('ArgList'));
  const args = argumentsOf(whole);
  const end = whole.getChild('ArgList')?.from ?? whole.to;
  for (let link: SyntaxNode | null = whole; link; link = link.firstChild) {
    const isExpect = link.name === 'CallExpression' && /^expect(\.soft)?$/.test(file.text(link.firstChild));
    const [subject] = isExpect
      ? argumentsOf(link)
      : file.text(link.nextSibling?.nextSibling) === 'should'
        ? [link]
        : [];
    const chain = file
      .text({ from: link.to, to: end })
      .replace(/\s/g, '')
      .replace(/^\.(should\.)?/, '');
    if (subject && link !== whole) return matched(file, subject, chain, args);
  }
  if (whole.name !== 'CallExpression') return undefined;
  const callee = file.text(whole.firstChild).replace(/\[['"](\w+)['"]\]$/, '.$1');
  const method = ASSERTS.exec(callee)?.slice(1).find(Boolean);
  const [subject, second] = args;
  if (method === 'fail') return { code: '', expected: 'this is not reached', otherwise: 'it is reached' };
  const isCheck =
    method &&
    (/assert/.test(callee) || method in OF_ONE_VALUE || EQUALS.test(method) || /^not|throw|match|error$/i.test(method));
  if (!isCheck || !subject) return /^(assert|check|expect|verify)\w+$/.test(callee) ? { code: '' } : undefined;
  const truthy = OF_ONE_VALUE[method];
  if (truthy !== undefined) return truth(file.code(subject), truthy);
  const isMessage = /throw|reject|error$/i.test(method) && second?.name === 'String';
  return matched(file, subject, method, second && !isMessage ? [second] : []);
}

/** `matcher` is the name of a check, with its modifiers, as in `not.toBe`. */
function matched(file: ParsedFile, subject: SyntaxNode, matcher: string, args: SyntaxNode[]): Check {
  const values = args.map((each) => file.code(each));
  if (EQUALS.test(matcher) && values[0]) return equality(file.code(subject), values[0]);
  const isAboutError = /throw|reject/i.test(matcher);
  const body = isAboutError && FUNCTION.test(subject.name) ? subject.lastChild : null;
  const steps = body?.name === 'Block' ? namedChildren(body) : [body ?? subject];
  const code = steps.map((step) => file.code(step)).join('\n');
  if (!isAboutError) return { code, expected: inWords(matcher, values) };
  if (/not/i.test(matcher)) return { code, expected: 'no error', otherwise: 'an error', effect: code };
  return { code, expected: inWords(matcher, values), otherwise: 'no such error' };
}

function boundNames(file: ParsedFile, statement: SyntaxNode): string[] {
  const [, assigned] = /^([\w$]+) = /.exec(file.text(statement)) ?? [];
  if (assigned) return [assigned];
  const names: string[] = [];
  if (statement.name.endsWith('Declaration'))
    walk(statement, (node) => {
      if (/^(Variable|Type)Definition$/.test(node.name)) names.push(file.text(node));
      return node === statement || /Pattern|Declaration$|^ImportGroup$/.test(node.name);
    });
  return names;
}

/** Shortens an import to the names that are used. */
function importOf(file: ParsedFile, statement: SyntaxNode, used: Set<string>): string | undefined {
  if (statement.name !== 'ImportDeclaration') return undefined;
  if (!boundNames(file, statement).some((name) => used.has(name))) return '';
  return file.code(statement).replace(/\{(.*)\}/s, (_, list: string) => {
    const names = list.split(',').map((each) => each.trim());
    return `{ ${names.filter((each) => used.has(each.split(/\s/).at(-1) ?? '')).join(', ')} }`;
  });
}
