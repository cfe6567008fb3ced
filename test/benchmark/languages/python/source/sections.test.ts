import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeRules } from '../../../../../src/benchmark/languages/python/source/code-rules.ts';
import { pythonSource } from '../../../../../src/benchmark/languages/python/source/reader.ts';
import { CLASS_CONTINUED, sectionsOf } from '../../../../../src/benchmark/languages/python/source/sections.ts';
import { hasSyntaxError, PythonFile } from '../../../../../src/benchmark/languages/python/source/syntax.ts';
import { readModule, readWholeModule } from '../../../../../src/benchmark/languages/python/source/test-scopes.ts';
import { isSameCode } from '../../../../../src/benchmark/languages/syntax/same-code.ts';

const STATEMENTS = [
  'def test_a(table):\n    assert helper(1)  # it\'s "one',
  '@mark(\n    1,\n)\n# why\n@other\nasync def test_b():\n    def inner():\n        pass',
  '@fixture\ndef table():\n    yield',
  'def helper(n): return CASES',
  'def about():\n    r"""Of it."""',
  'VERSION = (1, 2)',
  'CASES = [\n1,\n]',
  'TEXT = """\ndef test_in_text():\n    \\"""\nclass Not:\n"""',
  "LONG = 'a\\\ndef b'",
  'if NEW:\n    def test_c():\n        pass\nelse:\n    def test_d():\n        pass',
  'class Inner:\n    def test_e(self):\n        pass\n    def test_f(self):\n        pass',
];
const HEADERS = ['class A:', 'class B(A):  # note', '@mark\nclass C(\n    A,  # (first)\n):', 'class D(make("x")):'];
const statement = fc.constantFrom(...STATEMENTS);
const indented = (text) => text.replace(/^/gm, '    ');
const aClass = fc
  .tuple(fc.constantFrom(...HEADERS), fc.array(statement, { minLength: 1, maxLength: 4 }))
  .map(([header, body]) => [header, ...body.map(indented)].join('\n'));
const statements = fc.array(fc.oneof(statement, aClass), { maxLength: 6 });
const textOf = (list) => `${list.join('\n\n')}\n`;
const RUNS = { seed: 1, numRuns: 150 };

test('a module is cut before its definitions and later methods, and never in a string', () => {
  const sections = [
    'TEXT = """\ndef no():\n"""\n',
    '@mark\nclass A:\n  def a(self):\n    def inner(): pass\n',
    `${CLASS_CONTINUED}  @mark\n  def b(self): pass\nif X:\n  def c(): pass\n`,
    'def d(): pass\n',
  ];
  expect(sectionsOf(sections.join('').replace(CLASS_CONTINUED, ''))).toEqual(sections);
});

test('a test module gives the same by sections as whole', () => {
  const saved = fc.constantFrom(
    (text) => text,
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    (text) => text.replaceAll('    ', '\t').trimEnd(),
  );
  fc.assert(
    fc.property(statements, saved, (list, save) => {
      expect(readModule(save(textOf(list)))).toEqual(readWholeModule(save(textOf(list))));
    }),
    RUNS,
  );
});

test.each([
  'with pair() as (a, b), other() as self.c:\n        pass',
  'with (\n        first() as a,\n\n        second(\n            1,\n        ),\n    ):\n        pass',
  'async with (first() as a, second() as b):\n        pass',
  'f(lambda a, /, b: a)',
  'match a:\n        case str() | bytes():\n            pass',
])('valid code that the grammar lacks is read: %j', (statement) => {
  const file = new PythonFile(`async def test_a():\n    ${statement}\n\n    assert 1\n`);
  expect(hasSyntaxError(file.root)).toBe(false);
  expect(file.text(file.root)).toContain(statement);
});

test('a syntax error hides no other test', () => {
  const text =
    'def test_a():\n    f(1\n\nclass B:\n    def test_b(self):\n        [\n    def test_c(self):\n        pass\n';
  expect(pythonSource.tests(text).map(({ qualifiedName }) => qualifiedName)).toEqual([
    'test_a',
    'B.test_b',
    'B.test_c',
  ]);
});

test('two versions have the same code by sections just when they do whole', () => {
  const edited = fc.constantFrom(
    (list) => ['"""About."""', '# Note', ...list, '__version__ = "2"'],
    (list) => list.map((text) => text.replace(/ {2}# .*/g, '')),
    (list) => list.map((text) => text.replace(/^(class .*:|def .*:)$/gm, '$1\n    """About."""')),
    (list) => list.map((text) => text.replace('pass', 'return')),
    (list) => list.map((text) => text.replace('"x"', '"y"').replace('Not:', 'Not: ')),
    (list) => list.map((text) => text.replace(/(pass|yield)$/gm, '$1  \n')),
    (list) => list.map((text) => text.replace('Of it', 'Of that').replace('(1, 2)', '(1, 3)')),
    (list) => list.toReversed(),
    (list) => list.slice(1),
  );
  const answers = new Set();
  fc.assert(
    fc.property(statements, edited, (list, edit) => {
      const file = { before: textOf(list), after: textOf(edit(list)) };
      answers.add(pythonSource.isSameCode(file));
      expect(pythonSource.isSameCode(file)).toBe(isSameCode({ ...codeRules, isPlainlySame: () => undefined }, file));
    }),
    RUNS,
  );
  expect(answers.size).toBe(2);
});
