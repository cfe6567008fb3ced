import { expect, test } from 'vitest';
import { mutationRules } from '../../../../../src/benchmark/languages/javascript/code/mutation-rules.ts';
import { mutantsBy } from '../../../../support/mutants.ts';

const { undone, changed } = mutantsBy(mutationRules);
const f = (...lines) => `export const f = (x) => {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;

test.each([
  ['a guard', f('return x'), f('if (!x) throw e', 'return x')],
  ['a condition', f('if (x > 0) {', '  a()', '}'), f('if (x >= 0) {', '  a()', '}')],
  ['a branch', f('if (a) {', '  b()', '}'), f('if (a) {', '  b()', '} else if (c) {', '  d()', '}')],
  [
    'a case',
    f('switch (x) {', 'case 2:', '  b()', '}'),
    f('switch (x) {', 'case 1:', '  a()', 'case 2:', '  b()', '}'),
  ],
  ['a line of a callback', f('x.on(() => {', '  a()', '})'), f('x.on(() => {', '  a()', '  b()', '})')],
  ['a line of a method', 'class A {\n  f() {\n    a();\n  }\n}\n', 'class A {\n  f() {\n    a();\n    b();\n  }\n}\n'],
  ['a missing import', f('a(x)'), `import a from 'b'\n${f('a(x)')}`],
  ['a line above a leading semicolon', f('a()', ';[x].b()'), f('a()', 'c()', ';[x].b()')],
  ['a line with a leading semicolon', f('a()', ';[x].b()', 'c()'), f('a()', 'c()')],
])('%s is undone to the old code', (_, before, after) => expect(undone(before, after)).toEqual([before]));

test.each([
  ["import { a, b as c } from 'd'\n", "import { a } from 'd'\n", "import { b as c } from 'd';\n"],
  ["const { a, c } = require('d')\n", "const { a } = require('d')\n", "var { c } = require('d');\n"],
])('old code gets back only the name that it lacks of %j', (before, after, restored) => {
  expect(undone(before + f('a(c)'), after + f('a(x)'))).toEqual([restored + after + f('a(c)')]);
});

test.each([
  ['a(x => x)', 'a((x?: B): x is C => x)'],
  ['let a = b(c).d', 'const a: A = (b<B>(c as C)!.d satisfies D)'],
  ['a(b)', 'a(<B>b)'],
  ['', 'export interface A { b: 1 }\ntype B = 2\ndeclare const c: 3\nexport type { D }'],
  ["import { a } from 'b'\na()", "import type C from 'c'\nimport { a, type B } from 'b'\na()"],
  ["export { a } from 'b'", "export { a, type B } from 'b'"],
  ['', "export { type B, type C as D } from 'b'"],
  ['function f(a) { b(1) }', 'function f(a: 1): 2\nfunction f<T>(a: T): void { b(1) }'],
  ['function f(a) { b(1) }', 'function f(this: A, a) { b(1) }'],
  ['class A { b = 1 }', 'abstract class A implements C<D> { private readonly b = 1; c?: 2; abstract d(): 3 }'],
  ['try { a() } catch (e) {}', 'try { a() } catch (e: any) {}'],
  ["a('b', [c])", 'a(\n  "b", // d\n  [c,],\n);'],
  ["exports.version = '1.0.0'", "'use strict'\nexports.version = '1.1.0'"],
])('a change of %j to %j makes no mutant', (before, after) => {
  expect([...undone(before, after), ...changed(before, after)]).toEqual([]);
});

test('a declaration or an import that only the new code uses is no part', () => {
  const [imported, declared] = ["import a from 'b'\n", 'const y = a()'];
  expect(undone(f('return x'), imported + f(declared, 'return x + y'))).toEqual([imported + f(declared, 'return x')]);
});

test('small changes are made to conditions, operators, constants and returned values', () => {
  const lines = (code) => changed(f(), f(code)).map((text) => String(text).split('\n')[1]?.trim());
  expect(lines('if (x === 0) return y')).toEqual([
    'if (!(x === 0)) return y',
    'if (true) return y',
    'if (x !== 0) return y',
    'if (x === 1) return y',
    'if (x === 0) return undefined',
  ]);
  expect(lines("a(x ? 'b' : require('c'))")).toEqual([
    "a(!(x) ? 'b' : require('c'))",
    "a(true ? 'b' : require('c'))",
    "a(x ? 'XXb' : require('c'))",
  ]);
});
