// Checks that hold for every JavaScript test framework, on a made-up project.

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testEnvironment } from '../../src/benchmark/languages/javascript/frameworks/test-environment.ts';
import { javascript } from '../../src/benchmark/languages/javascript/language.ts';
import { emptyTest, failingTests } from '../../src/benchmark/languages/javascript/tests/planted-tests.ts';
import { withRunner } from '../../src/benchmark/run/runner.ts';
import { historyOf } from '../benchmark/mine/commits.ts';
import { Folder } from './folder.ts';
import { hasSandbox } from './python.ts';

const ASSERT = "const assert = require('assert');";
const BDD = {
  ...{ suite: 'describe', test: 'it', only: 'it.only', skip: (title) => `it.skip('${title}', () => {});` },
  ...{ head: ASSERT, start: '() => {', end: '}', equal: 'assert.strictEqual' },
};
const STYLES = {
  mocha: BDD,
  jest: { ...BDD, head: '', equal: '((a, b) => expect(a).toBe(b))' },
  vitest: { ...BDD, head: "import { describe, it, assert } from 'vitest';" },
  'node:test': { ...BDD, head: `${ASSERT} const { describe, it } = require('node:test');` },
  tape: {
    ...{
      suite: 'test',
      test: 't.test',
      only: 'test.only',
      skip: (title) => `test('${title}', { skip: true }, () => {});`,
    },
    ...{ head: "const test = require('tape');", start: '(t) => {', end: 't.end(); }', equal: 't.equal' },
  },
};

/** Runs tests on a project whose packages are in the folder `modules`. `changes` are laid over its files. */
export async function runOnProject(files, modules, selection, changes = {}) {
  const history = historyOf({ files }).withScratch(new Folder().root);
  const tree = await history.treeId((await history.head()).id);
  const reference = { history, tree, files: Object.keys(files), changed: [] };
  const runner = async ({ sandbox }) => ({
    close() {},
    async *environments(_, tryOut) {
      const run = ({ folder, root }, { args, readable, seconds = 60 }) => {
        if (modules) symlinkSync(modules, join(root, 'node_modules'));
        const shown = [...readable, process.execPath, modules ?? []].flat();
        return sandbox.run({ args, folder, cwd: root, readable: shown, limits: { seconds } });
      };
      const node = { node: { executable: process.execPath }, description: {}, findPackage() {}, run };
      yield await tryOut(testEnvironment(sandbox, reference, node));
    },
  });
  let changed = tree;
  for (const [path, text] of Object.entries(changes)) changed = await history.withFile(changed, path, text);
  return withRunner({ sandbox: true, env: process.env }, async ({ environments }) => {
    const fix = { language: { ...javascript, runner }, reference };
    for await (const { run } of environments(fix, { files: [], names: [] })) return run(changed, selection);
  });
}

export const outcomesOf = ({ tests }) => Object.fromEntries(tests.map(({ id, status }) => [id, status]));

/** Defines the checks of one framework. `modules` gives the folder that it is installed in. */
export function checkFramework(framework, modules) {
  const style = STYLES[framework];
  const block = (define, title, body) => `${define}('${title}', ${style.start} ${body}\n${style.end});`;
  const inner = (title, body) => block(style.test, title, body);
  const outer = (title, body) => block(framework === 'tape' ? 'test' : 'it', title, body);
  const load = (path) =>
    framework === 'vitest' ? `import { f } from '${path}';` : `const { f } = require('${path}');`;
  const source = (body) => `${framework === 'vitest' ? 'export const f' : 'exports.f'} = (n) => {\n${body}\n};\n`;
  const head = `${style.head} ${load('../f.js')}`;
  const cases = [
    inner('passes (1+1)', `${style.equal}(f(1), 1);`),
    inner('compares', `${style.equal}(f(1), 2);`),
    inner('throws', 'f(null).x;'),
    inner('twice', `${style.equal}(f(1), 2);`),
    inner('twice', `${style.equal}(f(1), 1);`),
    inner('is not selected', 'for (;;);'),
  ];
  const files = {
    'package.json': JSON.stringify({
      scripts: {
        test: { 'node:test': 'node --test', jest: 'jest --env=node', tape: 'tape test/*.js' }[framework] ?? framework,
      },
    }),
    'f.js': source('  if (n === 7)\n    return 0;\n  return n;'),
    'test/a.test.js': [
      head,
      block(style.suite, 'outer', `\n${cases.join('\n')}`),
      block(style.only, 'focused', 'for (;;);'),
      style.skip('skipped'),
      block(style.suite, 'group', inner('nested', '')),
      outer(' last\\tone ', "require('http').createServer().listen(0);"),
    ].join('\n'),
    'test/broken.test.js': `${style.head} ${load('../absent.js')}\nf();\n${outer('never', '')}`,
    'test/plain.test.js': `${head}\n${outer('calls', 'f(1);')}\n`,
  };
  const run = (selection, changes) => runOnProject(files, modules(), selection, changes);
  const [a, plain] = ['test/a.test.js', 'test/plain.test.js'];

  test.skipIf(!hasSandbox)(`${framework} runs the named tests and no others, whatever becomes of each`, async () => {
    const names = [
      `${a}::outer > passes (1+1)`,
      'outer compares',
      'throws',
      'outer > twice',
      'skipped',
      'nested',
      `${a}::last\0`,
    ];
    const report = await run({ files: ['test/broken.test.js', a], names }, { other: '' });
    expect(outcomesOf(report), report.output).toEqual({
      [`${a}::outer > passes (1+1)`]: 'passed',
      [`${a}::outer > compares`]: 'failed',
      [`${a}::outer > throws`]: 'failed',
      [`${a}::outer > twice`]: 'failed',
      [`${a}::skipped`]: 'skipped',
      [`${a}::group > nested`]: 'passed',
      [`${a}::last one`]: 'passed',
    });
    const observed = (name) => report.tests.find(({ names }) => names.includes(name)).observed;
    expect(observed('outer compares')).toMatchObject({ line: 5, error: null });
    expect(observed('outer compares').compared).toSatisfy((values) => /^(1,2)?$/.test(values.join()));
    expect(observed('throws')).toMatchObject({ line: 7, error: expect.stringMatching(/^TypeError: Cannot read/) });
    expect([...report.unloaded]).toMatchObject([['test/broken.test.js', { status: 'failed', why: /absent/ }]]);
    expect(report.problem).toMatch(/^test\/broken.test.js cannot be loaded: .*absent/);
  });

  test.skipIf(!hasSandbox)(`${framework} runs the planted tests, and measures lines`, async () => {
    const failing = failingTests(plain, files[plain], 'xyz');
    const empty = emptyTest(plain, []);
    const selection = { files: [plain, empty.path], names: [plain, empty.path], measured: ['f.js'] };
    const report = await run(selection, { [plain]: failing.files.get(plain), [empty.path]: empty.text });
    expect(outcomesOf(report), report.output).toEqual({
      [`${plain}::calls`]: 'passed',
      [`${empty.path}::checks nothing`]: 'passed',
      ...Object.fromEntries(failing.names.map((name) => [`${plain}::${name}`, 'failed'])),
    });
    const lines = report.coverage.lines.map(({ line, hasRun }) => `${line} ${hasRun}`);
    expect(lines.slice(-3)).toEqual(['2 true', '3 false', '4 true']);
    expect(report.problem).toBeUndefined();
  });

  test.skipIf(!hasSandbox)(`${framework} tells a mutant that does not compile`, async () => {
    const selection = { files: [plain], names: [plain], mustCompile: ['f.js'] };
    const report = await run(selection, { 'f.js': source('let a; let a;') });
    expect(report.doesNotCompile, report.output).toBe(true);
  });
}
