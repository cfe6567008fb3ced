import { expect, test } from 'vitest';
import { withoutGaps } from '../../../../../src/benchmark/languages/javascript/code/grammar-gaps.ts';
import { parseJavaScript } from '../../../../../src/benchmark/languages/javascript/code/parse.ts';
import { hasError } from '../../../../../src/benchmark/languages/syntax/tree.ts';

const names = Array.from({ length: 200 }, (_, index) => `  name${index},\n`).join('');

test.each([
  'const a = <b c="d">// e</b>',
  'const a = <B,>(c: B) => <d>{c}</d>',
  'const a = <any>b',
  'a(<b>{/* <c> */}\n  {/*\n  d */}\n  {\n    // e\n  }\n</b>)',
  'try {} catch (error: unknown) {}',
  'const a = (b): b is C => true',
  'const a = async <B>(c: B) => c',
  'let a!: B',
  'a.b! |= 1',
  "export { a, type B } from 'c'",
  'a()\n!b && c()',
  "import a = require('a')",
  "import('a', { with: b })",
  "let a: typeof import('a')",
  ';[a.b, c[0]] = d',
  ';(a as string) += b',
  'function a(this, b) {}',
  'type A = [b: B, ...c: C[]] | [D?, E?] | [f?: F]',
  'class A {\n  [b: number]: C\n}\ninterface D {\n  [e: string]: F\n}',
  'type A = {\n  (): B\n  <C extends D<E>[] = []>(f: C): C\n}',
  'interface A {\n  b: B\n  extends?: C\n}',
  `export default {\n${names}};`,
])('the parser accepts %j', (code) => {
  expect(withoutGaps(code)).toHaveLength(code.length);
  expect(hasError(parseJavaScript(code).topNode)).toBe(false);
});

test('code that no dialect accepts has a tree with errors', () => {
  expect(hasError(parseJavaScript('function a( {').topNode)).toBe(true);
});
