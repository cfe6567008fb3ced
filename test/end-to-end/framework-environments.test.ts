import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { lacksName } from '../../src/benchmark/languages/javascript/tests/missing-names.ts';
import { Folder, NO_TEXTS } from '../support/folder.ts';
import { checkFramework, outcomesOf, runOnProject } from '../support/frameworks.ts';
import { datasetOf, verdictsOf } from '../support/python.ts';
import { Upstream } from '../support/upstream.ts';

// These install the real frameworks from the developer's registry, an old and a new version of each.

const env = { ...process.env, HOME: process.env.REAL_HOME };

/** Returns a function that gives the folder of the installed packages, once the tests of the suite have started. */
function installed(...packages) {
  const folder = new Folder({ 'package.json': '{}' });
  beforeAll(
    () => execa('npm', ['install', '--ignore-scripts', '--no-audit', ...packages], { cwd: folder.root, env }),
    600_000,
  );
  return () => folder.path('node_modules');
}

describe.each(['jest@23.6.0', 'jest@30.5.2', 'vitest@0.25.8', 'mocha@3.5.3'])('%s', (release) => {
  checkFramework(release.split('@')[0], installed(release));
});

const run = (files, modules, path) => runOnProject(files, modules(), { files: [path], names: [path] });

describe('mocha@12.0.3', () => {
  const modules = installed('mocha@12.0.3', 'tsx@4.23.16');
  checkFramework('mocha', modules);

  test("it has the project's loader and helpers, and goes on after a failed hook", async () => {
    const files = {
      'package.json': JSON.stringify({ scripts: { test: 'mocha --node-option import=tsx --bail test/*.ts' } }),
      'test/_helper.ts': 'beforeEach(() => { globalThis.isReady = true; });',
      'test/other.ts': "process.exit(); it('other', () => {});",
      'test/a.ts': `describe('hooked', () => { before(() => { throw new Error('no'); }); it('a', () => {}); });
        describe('plain', () => { it('b', (): void => { isReady; }); });`,
    };
    expect(outcomesOf(await run(files, modules, 'test/a.ts'))).toEqual({
      'test/a.ts::hooked > a': 'not-run',
      'test/a.ts::plain > b': 'passed',
    });
  });
});

describe.each(['tape@4.6.3', 'tape@5.12.0'])('%s', (release) => {
  const modules = installed(release);
  checkFramework('tape', modules);

  test('it goes on after a test that throws later, or that never ends', async () => {
    const text = `const test = require('tape');
      test('late', (t) => { setTimeout(() => null.a); });
      test('endless', (t) => { t.plan(2); t.ok(1); });
      test('planned', (t) => { t.plan(2); t.ok(1); t.test('inner', (st) => st.end()); });`;
    expect(outcomesOf(await run({ 'test.js': text }, modules, 'test.js'))).toEqual({
      'test.js::late': 'failed',
      'test.js::endless': 'failed',
      'test.js::planned': 'passed',
      'test.js::planned > inner': 'passed',
    });
  });
});

describe('a compiler that checks types', () => {
  const modules = installed('jest@29.7.0', 'ts-jest@29.2.5', 'mocha@10.8.2', 'ts-node@10.9.2', 'typescript@5.6.3');
  const source = 'export function f(): number {\n  return 1;\n}\n';
  const selection = { files: ['f.test.ts'], names: ['f.test.ts'] };

  describe.each([
    ['ts-jest', { scripts: { test: 'jest' }, jest: { preset: 'ts-jest' } }],
    ['ts-node', { scripts: { test: 'nyc mocha' }, nyc: { require: ['ts-node/register'] } }],
  ])('%s', (_, manifest) => {
    const files = {
      'package.json': JSON.stringify(manifest),
      'tsconfig.json': JSON.stringify({
        compilerOptions: { strict: true, types: [], lib: ['es5'], module: 'commonjs' },
      }),
      'f.ts': source,
      'f.test.ts': "import { f } from './f';\ndeclare const it: any;\nit('one', () => { f(); });\n",
    };

    test('runs the tests, and measures lines', async () => {
      const report = await runOnProject(files, modules(), { ...selection, measured: ['f.ts'] });
      expect(outcomesOf(report), report.output).toEqual({ 'f.test.ts::one': 'passed' });
      expect(report.coverage.lines).toMatchObject([{ line: 2, hasRun: true }]);
    });

    test('tells a name that the parent lacks', async () => {
      const before = 'export {};\n';
      const report = await runOnProject(files, modules(), selection, { 'f.ts': before });
      const outcome = report.unloaded.get('f.test.ts');
      expect(outcome, report.output).toMatchObject({ status: 'failed', isCompileError: true });
      expect(lacksName(outcome.why, { before, after: source }), outcome.why).toBe(true);
    });

    test('refuses a mutant with a type error', async () => {
      const mutant = { 'f.ts': source.replace('1', 'null') };
      const report = await runOnProject(files, modules(), { ...selection, mustCompile: ['f.ts'] }, mutant);
      expect(report.doesNotCompile, report.output).toBe(true);
    });
  });
});

test("a mutant that the project's build refuses is not killed", async () => {
  const source = (sign) => `exports.f = (n) => {\n  return n ${sign} 1;\n};\n`;
  const parent = {
    ...{ 'code.py': '', 'lib/f.js': source('*') },
    'package.json': JSON.stringify({ scripts: { build: "grep -q 'n [*+] 1' lib/f.js && cp -r lib dist" } }),
  };
  const tests = "require('node:test')('one', () => require('assert').equal(require('../dist/f').f(1), 2));\n";
  const upstream = new Upstream();
  const [, fix] = upstream.project('a/b', parent, { ...parent, 'lib/f.js': source('+'), 'test/f.js': tests });
  const folder = datasetOf([{ ...fix, fail_to_pass: ['one'] }]);
  const { all } = await folder.ok('mutate', '--per-record', '3', '--node', process.execPath, ...upstream.flags);
  // The build accepts only the fix and its undoing.
  expect(all).toContain('1 of 1 mutant killed');
});

test('a module on its own gets the packages that its tests need', async () => {
  const tests = {
    vitest: "import { f } from './f';\ntest('one', () => expect(f()).toBe(1));",
    tsx: "import test from 'node:test';\nimport { ok } from 'node:assert';\nimport { f } from './f';\ntest('one', () => ok(f()));",
  };
  const [source_before, source_after] = [0, 1].map((value) => `export const f = (): number => ${value};\n`);
  const records = Object.entries(tests).map(([id, test_source]) => ({
    id,
    module: 'f',
    language: 'TypeScript',
    source_before,
    source_after,
    test_source,
  }));
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': NO_TEXTS });
  folder.env = env;
  expect(Object.values(verdictsOf(await folder.json('verify')))).toEqual(
    records.map(() => expect.stringMatching(/^PASS/)),
  );
}, 600_000);
