// Reads a test's assertions, in pytest's and unittest's forms, as some code and what is expected of it.

import type { SyntaxNode } from '@lezer/common';
import { descendants } from '../../../syntax/tree.ts';
import { expressionsIn, type PythonFile } from '../syntax.ts';

export interface Check {
  code: string;
  expected: string;
  /** Which of the compared values `code` gives. Undefined if `code` is the whole comparison. */
  side?: 0 | 1;
  /** What happened, if the check failed and no value was seen. */
  otherwise: string;
}

const EXPECTS_ERROR = /(?:^|\.)(?:raises|assertRaises\w*|assert_raises\w*)$/;
const EXPECTS_WARNING = /(?:^|\.)(?:warns|deprecated_call|assertWarns\w*)$/;
const OPERATORS: Record<string, string> = {
  ...{ Is: 'is', IsNot: 'is not', In: 'in', NotIn: 'not in', NotEqual: '!=' },
  ...{ Less: '<', LessEqual: '<=', Greater: '>', GreaterEqual: '>=' },
};
const CONSTANTS: Record<string, string> = {
  ...{ True: 'a true value', False: 'a false value', IsNone: 'None', IsNotNone: 'not None' },
};

/** Returns undefined if a statement checks nothing, or does so through a function whose meaning is unknown. */
export function checkOf(file: PythonFile, statement: SyntaxNode): Check | undefined {
  const first = expressionsIn(statement)[0];
  if (!first) return undefined;
  if (statement.name === 'AssertStatement') return plainAssert(file, first);
  if (statement.name === 'WithStatement') return expectingBlock(file, statement);
  return statement.name === 'ExpressionStatement' && first.name === 'CallExpression'
    ? checkingCall(file, first)
    : undefined;
}

function plainAssert(file: PythonFile, test: SyntaxNode): Check {
  const [left, right] = expressionsIn(test);
  if (left && test.name === 'ParenthesizedExpression') return plainAssert(file, left);
  if (left && test.firstChild?.name === 'not') return truth(file.code(left), false);
  const operator =
    left && right && test.name === 'BinaryExpression' && file.text({ from: left.to, to: right.from }).trim();
  const isEquality = operator === '==' && left?.getChild('CompareOp') === null;
  return left && right && isEquality ? equality(file, left, right) : truth(file.code(test), true);
}

function truth(code: string, expected: boolean): Check {
  return { code, expected: `a ${expected} value`, otherwise: `a ${!expected} value` };
}

/** People write the expected value on either side. It is the right one, unless only that one calls or names anything. */
function equality(file: PythonFile, left: SyntaxNode, right: SyntaxNode): Check {
  const activity = (node: SyntaxNode): number =>
    /^expect/.test(file.text(node)) ? 0 : Math.sign(descendants(assignedValue(file, node), 'VariableName').length);
  const [actual, expected, side] =
    activity(right) > activity(left) ? ([right, left, 1] as const) : ([left, right, 0] as const);
  return { code: file.code(actual), expected: file.code(expected), side, otherwise: 'another value' };
}

/** For a name that was last used in an assignment to it, in the same block, returns the value. Otherwise returns the node. */
function assignedValue(file: PythonFile, node: SyntaxNode): SyntaxNode {
  const name = file.text(node);
  let statement: SyntaxNode | null = node.name === 'VariableName' ? node : null;
  while (statement && statement.parent?.name !== 'Body') statement = statement.parent;
  do statement = statement?.prevSibling ?? null;
  while (statement && !descendants(statement, 'VariableName').some((each) => file.text(each) === name));
  const isAssignment = statement?.name === 'AssignStatement' && file.text(statement.firstChild) === name;
  return (isAssignment && statement?.lastChild) || node;
}

function expectingBlock(file: PythonFile, statement: SyntaxNode): Check | undefined {
  const [manager, ...others] = statement.getChildren('CallExpression');
  const expectation = manager && others.length === 0 && expectationOf(file, manager, argumentsOf(file, manager));
  if (!expectation) return undefined;
  const alias = statement.getChild('as')?.nextSibling;
  const body = statement.getChild('Body')?.getChildren('Statement') ?? [];
  return {
    ...expectation,
    code: body.map((each) => checkOf(file, each)?.code ?? file.code(each)).join('\n'),
    expected: expectation.expected + (alias ? `, caught as ${file.text(alias)}` : ''),
  };
}

function expectationOf(file: PythonFile, call: SyntaxNode, args: string[]): Omit<Check, 'code'> | undefined {
  const callee = file.text(call.firstChild);
  const [kind = 'a warning', ...rest] = args[0]?.startsWith('match') ? ['a warning', ...args] : args;
  const pattern = /Regex/i.test(callee) ? rest[0] : rest.find((each) => /^match\s*=/.test(each));
  const what = kind + (pattern ? `, with a message that matches ${pattern.replace(/^match\s*=\s*/, '')}` : '');
  if (EXPECTS_ERROR.test(callee)) return { expected: `raises ${what}`, otherwise: 'no such error' };
  return EXPECTS_WARNING.test(callee) ? { expected: `warns with ${what}`, otherwise: 'no such warning' } : undefined;
}

function checkingCall(file: PythonFile, call: SyntaxNode): Check | undefined {
  const callee = file.text(call.firstChild);
  const args = argumentsOf(file, call);
  const ownArguments = /Regex/i.test(callee) ? 2 : 1;
  const expectation = expectationOf(file, call, args.slice(0, ownArguments));
  const [called, ...passed] = args.slice(ownArguments);
  if (expectation && called)
    return { ...expectation, code: /^lambda:\s*(.*)/s.exec(called)?.[1] ?? `${called}(${passed.join(', ')})` };

  const [, method] = /^self\.assert([A-Z]\w*)$/.exec(callee) ?? [];
  const [left, right] = expressionsIn(call.getChild('ArgList'));
  if (!method || !left) return undefined;
  const constant = CONSTANTS[method];
  if (constant) return { code: file.code(left), expected: constant, side: 0, otherwise: 'another value' };
  if (!right) return undefined;
  if (OPERATORS[method]) return truth(`${args[0]} ${OPERATORS[method]} ${args[1]}`, true);
  if (/^(?:List|Dict|Set|Tuple|Sequence|MultiLine)?Equals?$/.test(method)) return equality(file, left, right);
  const relation = method.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  return {
    code: file.code(left),
    expected: `${relation}: ${args.slice(1).join(', ')}`,
    side: 0,
    otherwise: 'it is not',
  };
}

function argumentsOf(file: PythonFile, call: SyntaxNode): string[] {
  const args: string[] = [];
  let from: number | undefined;
  for (let node = call.getChild('ArgList')?.firstChild?.nextSibling; node; node = node.nextSibling) {
    if (node.name === ',' || node.name === ')') {
      if (from !== undefined) args.push(file.text({ from, to: node.from }).trim());
      from = undefined;
    } else if (node.name !== 'Comment') from ??= node.from;
  }
  return args;
}
