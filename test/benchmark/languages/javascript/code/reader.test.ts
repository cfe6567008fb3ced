// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are JavaScript code
import { describe, expect, test } from 'vitest';
import { javascriptCode } from '../../../../../src/benchmark/languages/javascript/code/reader.ts';

const fixOf = (before) => ({ before, after: before.replace('OLD', 'NEW') });
const functionIn = (before) => javascriptCode.compare(fixOf(before)).onlyFunction;

describe('the one changed function', () => {
  test.each([
    ['f', '', 'export async function f() { OLD }', ''],
    ['f', '', 'export const f = (<T>(a: T) => OLD) as F', ''],
    ['f', '', 'const f = () => <a href="b">// {OLD}</a>', ''],
    ['f', '', 'function f() {\n  function inner() { OLD }\n}', ''],
    ['f', '', 'exports.f = function () { OLD };', ''],
    ['f', '', 'module.exports = function f() { OLD };', ''],
    ['f', '', 'export default isSupported && function f() { OLD }', ''],
    ['default', '', 'module.exports = function () { OLD };', ''],
    ['default', '', 'export default function () { OLD }', ''],
    ['A.f', '', 'A.prototype.f = function () { OLD };', ''],
    ['A.f', 'export default class A {\n', '  @b()\n  private static f() { OLD }', '}'],
    ['A.f', 'class A {\n  get f() {}\n', '  set f(a) { OLD }', '}'],
    ['A.#f', 'const A = class {\n', '  #f = () => OLD', '}'],
    ['A[Symbol.iterator]', 'class A {\n', '  *[Symbol.iterator]() { OLD }', '}'],
    ['a.b.f', 'const a = { b: {\n', '  f() { OLD },', '} }'],
    ['f', 'module.exports = {\n', "  'f': function () { OLD },", '}'],
    ['A.f', 'Object.assign(A.prototype, {\n', '  f: () => OLD,', '})'],
    ['a.f', 'const a = new A(b, {\n', '  f() { OLD },', '})'],
    ['A.f', 'export namespace A {\n', '  export function f() { OLD }', '}'],
    ['f', '(function () {\n', '  function f() { OLD }', '})()'],
  ])('is %s in %j%j', (name, above, code, below) => {
    const before = `/**\n * Does it.\n *\n * @returns {A}\n */\n// eslint-disable-next-line\n${code}\n`;
    expect(functionIn(`a();\n${above}${before}${below}\n`)).toEqual({
      name,
      ...fixOf(before),
      documentation: 'Does it.\n\n@returns {A}',
    });
  });

  test('has its overloads, and their comments', () => {
    const before =
      '/** One. */\nexport function f(a: OLD): A\n/** Two. */\nexport function f(): B\nexport function f(a?) {}\n';
    expect(functionIn(`function g(): C\n${before}`)).toEqual({
      name: 'f',
      ...fixOf(before),
      documentation: 'One.\n\nTwo.',
    });
  });

  test.each(['/** @internal */', '// Does it.', '/** Does it. */\n', '/** Tools.\n * @license MIT */'])(
    'is not documented by %j',
    (comment) => expect(functionIn(`${comment}\nfunction f() { OLD }\n`)?.documentation).toBe(''),
  );

  test.each([
    ['a value', 'const a = b.map(() => OLD)\n'],
    ['a function that shares its line', 'const a = { f() { OLD }, g() {} }\n'],
    ['a type', 'interface A { b: OLD }\n'],
    ['a file that the parser rejects', 'class A {\n  a b c }\n  f() { OLD }\n}\nfunction g() {}\n'],
  ])('is absent for a change to %s', (_, before) => expect(functionIn(before)).toBeUndefined());

  test('is absent if it needs a line that the fix adds elsewhere', () => {
    const withImport = (name) => ({
      before: 'const f = () => 1\n',
      after: `import ${name} from 'a'\nconst f = () => ({ $b })\n`,
    });
    expect(javascriptCode.compare(withImport('$b')).onlyFunction).toBeUndefined();
    expect(javascriptCode.compare(withImport('c')).onlyFunction?.name).toBe('f');
  });
});

test.each([
  ['a comment', '/** OLD */\na(<b>{/* OLD */}</b>) // OLD', true],
  ['a template', 'a(`\n// OLD\n`)', false],
  ['a regular expression', 'a(/[//]OLD/)', false],
  ["an element's text", 'a(<b>\n// OLD\n</b>)', false],
  ['a pragma', '/** @jsx OLD */', false],
  ['a type that the grammar lacks', 'try {} catch (error: OLD) {}', false],
  ['a comment in a file that the parser rejects', 'a b( // OLD', false],
])('whether a change to %s leaves the same code', (_, before, isSame) => {
  expect(javascriptCode.isSameCode({ before, after: before.replaceAll('OLD', 'NEW') })).toBe(isSame);
});

test.each([
  ['export const VERSION = "1.2.0";', true],
  ['module.exports = {\n  "version": "1.2.0"\n};', true],
  ['const needed = { version: "1.2.0" };', false],
  ['function f() { const version = "1.2.0" }', false],
])("whether %j has the project's version", (before, isSame) => {
  expect(javascriptCode.isSameCode({ before, after: before.replace('2', '3') })).toBe(isSame);
});

test('the lines of a body start at its first statement', () => {
  const text = 'class A {\n  f(\n    a,\n  ) {\n    // b\n    c()\n  }\n}\nconst g = () =>\n  d\n';
  expect(['A.f', 'g'].flatMap((name) => javascriptCode.bodyLines(text, name))).toEqual([
    { first: 6, last: 7 },
    { first: 10, last: 10 },
  ]);
});

test('a commented copy changes no code', () => {
  const { before, after } = fixOf('function f() {\n  return `\n${OLD}` /* a */\n}\n');
  const copy = javascriptCode.withCommentedCopy(before, after);
  expect(copy.match(/NEW/g)).toHaveLength(2);
  expect(javascriptCode.isSameCode({ before, after: copy })).toBe(true);
});

describe('a fragment', () => {
  const { readFragment } = javascriptCode;

  test('has the fixed parts of its strings, but not of imports or comments', () => {
    const lines =
      " * it's 'old'\n */\nimport { a } from './a-b'\nf(`no ${a ? `b` : 'c'} ` + 'here', /['\"]is bad/, a / b) // 'x'";
    expect(readFragment(lines).strings).toEqual(['no ', ' here', 'is bad']);
  });

  test("has an error's class in its logic, but not its wording", () => {
    const logic = (error) => readFragment(`throw new ${error};`).logic;
    expect(logic("Error('bad ' + a)")).toBe(logic('Error(\n  `wrong ${a}`,\n)'));
    expect(logic("Error('bad')")).not.toBe(logic("TypeError('bad')"));
  });

  test('names what it defines and uses', () => {
    const fix = 'export function parse() {\n  if (options.depth) {\n    throw new DepthError()\n  }\n  has(a) {\n';
    expect(readFragment(fix).defined).toEqual(['parse', 'has', 'depth', 'DepthError']);
    expect(readFragment('const own = () => 1\nparse(own(), { depth: 1 }).has').used).toEqual(['has', 'depth', 'parse']);
  });
});
