// Reads Go's tests, with the checks of `testing`, testify and quicktest, for a report of a failure.

import type { SyntaxNode } from '@lezer/common';
import type { SourceReader } from '../../run/source-reader.ts';
import { reproduce } from '../reproduction/reproduction.ts';
import { type Check, equality, inWords, type Scope, type TestSyntax, truth } from '../reproduction/test-syntax.ts';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { descendants, namedChildren, walk } from '../syntax/tree.ts';
import { GoFile } from './code/parse.ts';

const FAILS = /^(t|tb|b|\w+\.T\(\))\.(Error|Fatal|Fail|FailNow)f?\(/;
const TESTIFY = /^(?:assert|require|s|suite|s\w*\.(?:Require|Assert)\(\))\.([A-Z]\w*?)f?$/;
/** testify's checks of one value. Further arguments are a message, which may describe the fix. */
const OF_ONE_VALUE: Record<string, string> = {
  ...{ NoError: 'no error', Error: 'an error', Nil: 'nil', NotNil: 'not nil', True: 'true', False: 'false' },
  ...{ Empty: 'empty', NotEmpty: 'not empty', Zero: 'the zero value', Panics: 'a panic', NotPanics: 'no panic' },
};
/** testify's checks whose first argument says what is expected of the second. */
const EXPECTED_FIRST = /^((Not)?Regexp|IsType|Implements|PanicsWith\w+|In(Delta|Epsilon))$/;

const goTests: TestSyntax = {
  tables: ['LiteralValue'],
  raises: 'panics with',
  firstCompared: 'expected',
  scopeOf,
  checkOf,
  boundNames,
  isBookkeeping: (code) => /^(t\.(Parallel|Helper|Logf?|Skip\w*)\(|(?:var )?(\w+) :?= \3$)/.test(code),
  header: (file, statement) => ({ PackageClause: file.code(statement), ImportDecl: '' })[statement.name],
};

export const reproduction: SourceReader['reproduction'] = (text, cases) =>
  reproduce(goTests, new GoFile(text.after), text, cases);

function scopeOf(file: ParsedFile, statement: SyntaxNode): Scope | undefined {
  const isFunction = /^(Function|Method)Decl$/.test(statement.name);
  const call = statement.name === 'ExprStatement' ? statement.getChild('CallExpr') : null;
  const [title, subtest] = isFunction
    ? [statement.getChild('DefName') ?? statement.getChild('FieldName'), statement]
    : namedChildren(call?.getChild('Arguments'));
  const body = subtest?.getChild('Block');
  const isTest = isFunction
    ? /^(Test|Example|Fuzz)/.test(file.text(title))
    : /^\w+\.Run$/.test(file.text(call?.firstChild));
  return title && body && isTest ? { title, body } : undefined;
}

function checkOf(file: ParsedFile, statement: SyntaxNode): Check | undefined {
  if (statement.name === 'IfStatement') return guardOf(file, statement);
  const call = statement.name === 'ExprStatement' ? statement.getChild('CallExpr') : null;
  if (!call) return undefined;
  if (FAILS.test(file.text(call))) return { code: '', expected: 'this is not reached', otherwise: 'it is reached' };
  const all = namedChildren(call.getChild('Arguments')).map((each) => file.code(each));
  const takesTest = /^(t|\w+\.T\(\))$/.test(all[0] ?? '');
  const [first = '', second = '', ...more] = takesTest ? all.slice(1) : all;
  const callee = file.text(call.firstChild);
  // quicktest and gocheck take the check as an argument, as in `c.Assert(got, qt.Equals, want)`.
  const [, checker] = (/^(c|qt)\.(Assert|Check)$/.test(callee) && /^(?:\w+\.)?([A-Z]\w*)$/.exec(second)) || [];
  if (checker) {
    const values = more.filter((each) => !/Commentf\(/.test(each));
    return { code: first, expected: /^(Deep)?Equals$/.test(checker) ? values[0] : inWords(checker, values) };
  }
  const [, method = ''] = TESTIFY.exec(callee) ?? [];
  const isTestify =
    method && (takesTest || /Require|Assert/.test(callee) || method in OF_ONE_VALUE || /Equal|Contains/.test(method));
  if (!isTestify)
    return takesTest && /(^|\.)(assert|check|test|verify|expect|require|run|compare)/i.test(callee)
      ? { code: '' }
      : undefined;
  if (/^(Equal(Values)?|Exactly|JSONEq|Same)$/.test(method)) return equality(second, first);
  if (EXPECTED_FIRST.test(method))
    return { code: second, expected: inWords(method, [first]), otherwise: 'it is not so' };
  const expected = OF_ONE_VALUE[method] ?? inWords(method, [second]);
  return {
    code: first,
    expected,
    otherwise: 'it is not so',
    effect: method === 'NoError' && first.includes('(') ? first : undefined,
  };
}

/** Reads `if got != want { t.Errorf(…) }`. */
function guardOf(file: ParsedFile, statement: SyntaxNode): Check | undefined {
  const parts = namedChildren(statement);
  const [body, condition, start] = parts.toReversed();
  const onlyFails = namedChildren(body).some((each) => FAILS.test(file.text(each)));
  if (!condition || !onlyFails || statement.getChild('else')) return undefined;
  const check = negated(file, condition);
  if (!start) return check;
  const effect = file.code(start);
  return {
    ...check,
    code: `${effect}\n${check.code}`,
    effect: check.expected === 'no error' ? effect.replace(/^err :?= /, '') : undefined,
  };
}

/** Says what must hold for a condition to be false. */
function negated(file: ParsedFile, condition: SyntaxNode): Check {
  const code = file.code(condition);
  // The grammar binds `.field` more loosely than an operator, so the operands are told by the text around it.
  const operators: SyntaxNode[] = [];
  walk(condition, (node) => {
    if (/^(Compare|Logic)Op$/.test(node.name) && file.text(node) !== '!') operators.push(node);
    return !/^(Arguments|ParenthesizedExpr|LiteralValue|Block)$/.test(node.name);
  });
  const [sign] = operators;
  if (operators.length > 1) return truth(code, false);
  if (sign) {
    const operator = file.text(sign);
    const left = file.text({ from: condition.from, to: sign.from }).trim();
    const right = file.text({ from: sign.to, to: condition.to }).trim();
    if (right === 'nil' && /err/i.test(left) && operator === '!=')
      return { code: left, expected: 'no error', otherwise: 'an error', effect: left.includes('(') ? left : undefined };
    if (right === 'nil' && operator === '==')
      return { code: left, expected: /err/i.test(left) ? 'an error' : 'not nil', otherwise: 'nil' };
    return operator === '!=' ? equality(left, right) : truth(code, false);
  }
  const [a, b] = namedChildren(condition.getChild('Arguments')).map((each) => file.code(each));
  if (a && b && /^!\w+\.(Deep)?Equal\(/.test(code)) return equality(a, b);
  return code.startsWith('!') ? truth(code.slice(1), true) : truth(code, false);
}

function boundNames(file: ParsedFile, statement: SyntaxNode): string[] {
  if (statement.name === 'MethodDecl')
    return descendants(statement, 'TypeName')
      .slice(0, 1)
      .map((name) => file.text(name));
  const targets =
    statement.name === 'Assignment' ? /^([\w\s,]+)=/.exec(file.text(statement))?.[1]?.match(/\w+/g) : undefined;
  const specs = [
    statement,
    ...namedChildren(statement.getChild('SpecList') ?? statement).filter(({ name }) => name.endsWith('Spec')),
  ];
  const declared = statement.name.endsWith('Decl') ? specs.flatMap((spec) => spec.getChildren('DefName')) : [];
  const names = targets ?? declared.map((name) => file.text(name));
  // A call whose only result is an error is there for its effect.
  return names.every((name) => /^(_|err)$/.test(name)) ? [] : names.filter((name) => name !== '_');
}
