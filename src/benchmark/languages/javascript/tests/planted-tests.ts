// Tests whose outcome is known beforehand. Grading runs them as controls.

import { posix } from 'node:path';
import type { FailingTests } from '../../../run/source-reader.ts';
import { JavaScriptFile } from '../code/parse.ts';
import { testCalls } from './calls.ts';

/** One statement for each way in which a framework is usually told of a failure. A name that a file lacks fails too. */
const FAILURES = [
  'throw new Error("a")',
  ...['toBe', 'toEqual', 'toStrictEqual', 'toBeCloseTo', 'toBeGreaterThan'].map((check) => `expect(1).${check}(2)`),
  ...['toContain', 'toMatch'].map((check) => `expect("a").${check}("b")`),
  ...['expect({}).toMatchObject({ a: 1 })', 'expect(0).toBeTruthy()', 'expect(function () {}).toThrow()'],
  ...['expect(1).to.equal(2)', 'expect([1]).to.eql([2])', '(1).should.equal(2)'],
  ...['assert', 't'].flatMap((checker) => [
    ...['equal', 'strictEqual', 'deepEqual', 'deepStrictEqual'].map((check) => `${checker}.${check}(1, 2)`),
    ...[`${checker}.ok(0)`, `${checker}.throws(function () {})`],
  ]),
];

/** Adds the tests with the function that the file's own use, at its end, where no suite can skip them. */
export function failingTests(path: string, text: string, name: string): FailingTests {
  const file = new JavaScriptFile(text);
  const [first] = testCalls(file).filter(({ kind, callee }) => kind === 'test' && callee.length === 1);
  const define = first ? file.text(first.callee[0]).replace(/^[fx]/, '') : 'it';
  // Only tape needs to be told that a test has ended. The others would wait for a function that takes an argument.
  const [parameter, end] = /['"][\w-]*tape[\w/-]*['"]/.test(text) ? ['t', ' t.end();'] : ['', ''];
  const names = FAILURES.map((_, index) => `${name} ${index}`);
  const tests = FAILURES.map(
    (failure, index) =>
      `// @ts-ignore\n;${define}("${names[index]}", function (${parameter}) { ${failure};${end} });\n`,
  );
  return { files: new Map([[path, `${text}\n${tests.join('')}`]]), names };
}

/** The file is named after `beside`, so that the project's patterns match it. The runner supplies `it` in any framework. */
export function emptyTest(beside: string, modules: string[]): { path: string; text: string } {
  const name = beside === '.' ? 'test.js' : posix.basename(beside);
  const path = posix.join(posix.dirname(beside), name.replace(/^(test[-_])?/, '$1checks-nothing.'));
  const loads = modules.map((module) => {
    const from = JSON.stringify(`./${posix.relative(posix.dirname(path), module)}`);
    return `import(${from}).catch((error) => { try { require(${from}); } catch (_) { throw error; } })`;
  });
  const body = `function () { return Promise.all([${loads.join(', ')}]).then(function () {}); }`;
  return { path, text: `// @ts-nocheck\n(typeof it === 'function' ? it : test)('checks nothing', ${body});\n` };
}
