import { expect, test } from 'vitest';
import { chooseFramework } from '../../../../../src/benchmark/languages/javascript/frameworks/choose.ts';
import { failureOutcome } from '../../../../../src/benchmark/languages/javascript/frameworks/failure-outcome.ts';
import { testScripts } from '../../../../../src/benchmark/languages/javascript/frameworks/scripts.ts';

test.each([
  [
    'nyc -r lcov mocha -r ts-node/register -R dot --bail "test/**/*.ts"',
    { framework: 'mocha', nodeArgs: [], args: ['-r', 'ts-node/register'] },
  ],
  [
    'eslint --env mocha . && cross-env TZ=Asia/Tokyo jest --coverage -c a.js',
    { framework: 'jest', env: { TZ: 'Asia/Tokyo' }, args: ['-c', 'a.js'] },
  ],
  [
    'node --experimental-vm-modules node_modules/jest/bin/jest.js',
    { framework: 'jest', nodeArgs: ['--experimental-vm-modules'] },
  ],
  ['vitest run --typecheck --project=unit', { framework: 'vitest', args: ['--project=unit'], patterns: [] }],
  ["tape -r esm 'test/*.js' | tap-spec", { framework: 'tape', args: ['-r', 'esm'], patterns: ['test/*.js'] }],
  [
    'c8 node --import tsx --test ./test/*.ts',
    { framework: 'node:test', nodeArgs: ['--import', 'tsx'], patterns: ['test/*.ts'] },
  ],
  ['react-scripts test --env=jsdom', { framework: 'jest', program: 'react-scripts', args: ['test', '--env=jsdom'] }],
])('the script %s', (line, script) => {
  expect(testScripts({ test: line, lint: 'npm run jest', bench: 'vitest bench' })).toMatchObject([script]);
});

const FILES = {
  'package.json': {
    scripts: { 'test:e2e': 'mocha -t 9 e2e/', test: 'npm run unit', unit: 'mocha -r a test/unit/**/*.js' },
  },
  'karma.conf.js': "files: ['test/**/*.spec.js']",
  'packages/own/package.json': { scripts: { test: 'jest' } },
  'packages/plain/package.json': { devDependencies: { vitest: '1' } },
};
const choose = (file, text = '', files = FILES) => {
  const read = async (path) => (path.endsWith('.json') ? JSON.stringify(files[path]) : files[path]);
  return chooseFramework({ files: Object.keys(files), read, isInstalled: () => false }, file, text);
};

test.each([
  ['test/unit/a.spec.js', '', { framework: 'mocha', args: ['-r', 'a'], folder: '.' }],
  ['e2e/a.js', '', { args: ['-t', '9'] }],
  ['test/other.js', '', { args: ['-r', 'a'] }],
  ['test/unit/a.js', "var test = require('tape');", { framework: 'tape', usesGlobals: false }],
  ['packages/own/a.test.js', '', { framework: 'jest', folder: 'packages/own' }],
  ['packages/plain/a.test.js', "import {\n  it,\n} from 'vitest';", { framework: 'vitest', folder: 'packages/plain' }],
])('the framework of %s with %j', async (file, text, choice) => {
  expect(await choose(file, text)).toMatchObject(choice);
});

test('a file for a browser or for another framework is refused', async () => {
  expect(await choose('test/dom/a.spec.js')).toBe('it needs a browser');
  expect(await choose('e2e/a.js', "import { test } from '@playwright/test';")).toBe('it needs a browser');
  expect(await choose('test/a.js', "import test from 'ava';")).toMatch(/ava, is not/);
  expect(await choose('a.spec.js', '', { 'package.json': { devDependencies: { jasmine: '1' } } })).toMatch(/jasmine/);
});

test.each([
  ['TypeError: a is null', {}, 'failed failed'],
  ['TypeError: a is null', { isOutside: true }, 'not-run failed'],
  ["Error: Cannot find module 'left-pad'", {}, 'not-run not-run'],
  ["Error: Cannot find module './added'", {}, 'not-run failed'],
  ['TypeError: fetch failed', { cause: 'Error: getaddrinfo EAI_AGAIN example.com' }, 'not-run not-run'],
  ['AssertionError: expected 0 to be 200', { isCheck: true, triedNetwork: true }, 'not-run failed'],
  ["AssertionError: expected 'ENOTFOUND' to be 'a'", { isCheck: true }, 'not-run failed'],
  ['Error: Timeout of 2000ms exceeded.', {}, 'not-run failed'],
  ['ReferenceError: window is not defined', {}, 'not-run failed'],
])('%s with %j, on the fix and on other code', (why, more, statuses) => {
  const outcomes = [true, false].map((isReference) => failureOutcome({ why, cause: '', ...more }, isReference));
  expect(outcomes.map(({ status }) => status).join(' ')).toBe(statuses);
});

test('a comment among the scripts hides none of them', async () => {
  const files = { 'package.json': { scripts: { '//': ['A note.'], test: 'mocha -r a' } } };
  expect(await choose('test/a.js', '', files)).toMatchObject({ args: ['-r', 'a'] });
});

test.each([
  [{ test: 'nyc npm run unit', unit: 'mocha -r ./hook' }, '--require a --require b -r ./hook'],
  [
    { test: 'nyc -r lcov --require ts-node/register mocha --require c' },
    '--require a --require b --require ts-node/register --require c',
  ],
  [{ test: 'mocha', cover: 'nyc mocha' }, ''],
  [{ test: 'nyc jest' }, ''],
])('what nyc would load for %j is loaded', async (scripts, args) => {
  const files = { 'package.json': { scripts, nyc: { require: ['b'] } }, '.nycrc': 'require: a', '.nycrc.yml': '{[' };
  expect((await choose('test/a.js', '', files)).args.join(' ')).toBe(args);
});

test('a module that a failed build did not write is an error of the compiler', () => {
  const failure = { why: "Error: Cannot find module '../dist/a'", cause: '', buildFailure: 'the script `build` fails' };
  expect(failureOutcome(failure, false)).toEqual({ status: 'failed', why: failure.buildFailure, isCompileError: true });
});
