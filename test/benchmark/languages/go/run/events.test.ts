import { expect, test } from 'vitest';
import { coveredLines } from '../../../../../src/benchmark/languages/go/run/coverage.ts';
import { readEvents } from '../../../../../src/benchmark/languages/go/run/events.ts';
import { outcomeOf } from '../../../../../src/benchmark/languages/go/run/failure.ts';
import { readTestFile } from '../../../../../src/benchmark/languages/go/run/selection.ts';

/** Each event is its action and its test, or `output` and a text. */
function statusesAfter(...events) {
  const lines = events.map((event) => {
    const [, Action, rest] = /^(\w+) (.*)/s.exec(event);
    return JSON.stringify(Action === 'output' ? { Action, Output: `${rest}\n` } : { Action, Test: rest });
  });
  const { results } = readEvents(lines.join('\n'), new Set(['TestA', 'TestB']), 'SECRET');
  return Object.fromEntries([...results].map(([name, { status }]) => [name, status]));
}

test('a printed line neither takes back a failure nor makes up a test', () => {
  const events = ['run TestA', 'fail TestA', 'run TestA', 'pass TestA', 'run TestC', 'pass TestC', 'output SECRET'];
  expect(statusesAfter(...events)).toEqual({ TestA: 'failed' });
});

test('a process that ends early fails its last test, even one that is said to have passed', () => {
  expect(statusesAfter('run TestA', 'pass TestA', 'run TestB', 'pass TestB')).toEqual({
    TestA: 'passed',
    TestB: 'failed',
  });
});

test('an exit fails the subtest under way and its parent, and not a test that waits', () => {
  const events = ['run TestA', 'pause TestA', 'run TestB', 'run TestB/a', 'pass TestB/a', 'run TestB/b'];
  expect(statusesAfter(...events)).toEqual({ TestB: 'failed', 'TestB/a': 'passed', 'TestB/b': 'failed' });
});

const file = readTestFile('a_test.go', 'package a\n\nfunc TestA(t *testing.T) {\n\tt.Log(1)\n\tcheck(t)\n}\n');
const failure = (result, isReference = false) =>
  outcomeOf({ status: 'failed', output: '', ...result }, { name: 'TestA', file, isReference, root: '/tree' });

test('a failure is the first check that failed, and not a log', () => {
  const report = ['Error Trace:\t/tree/h_test.go:9', '\t/tree/a_test.go:5', 'Error:\tNot equal: ', '\texpected: 1'];
  const rest = ['\tactual  : 2', 'Test:\tTestA'];
  const output = `    a_test.go:4: 1\n    h_test.go:9: \n${[...report, ...rest].map((line) => `        \t${line}\n`).join('')}`;
  expect(failure({ output })).toMatchObject({
    why: 'Not equal: expected: 1 actual : 2',
    observed: { line: 5, error: null, compared: ['1', '2'] },
  });
});

test("quicktest's report gives the two values, and not its stack", () => {
  const report = [
    'error:',
    '  values are not equal',
    'got:',
    '  "2"',
    'want:',
    '  "1"',
    'stack:',
    '  /tree/a_test.go:5',
  ];
  const output = `    a_test.go:5: \n${report.map((line) => `        ${line}\n`).join('')}`;
  expect(failure({ output })).toMatchObject({
    why: 'values are not equal got: "2" want: "1"',
    observed: { line: 5, compared: ['"1"', '"2"'] },
  });
});

test("a panic is placed in the test's own body", () => {
  const crash = 'panic: boom [recovered]\n\n\t/tree/a.go:3 +0x1\n\t/tree/a_test.go:5 +0x2\n';
  expect(failure({ crash })).toMatchObject({ why: 'panic: boom', observed: { line: 5 } });
});

test.each([
  ['dial tcp: lookup a.test on 127.0.0.1:53: connection refused', 'not-run', 'not-run'],
  ['exec: "docker": executable file not found in $PATH', 'not-run', 'failed'],
  ['got 1, want 2', 'failed', 'failed'],
])('%j is %s on the fix, and %s without it', (message, ...statuses) => {
  const output = `    a_test.go:5: ${message}\n`;
  expect([true, false].map((isReference) => failure({ output }, isReference).status)).toEqual(statuses);
});

test('coverage counts the lines that have code', () => {
  const text = 'package a\nfunc F(a bool) int {\n\t// A note.\n\tif a {\n\t\treturn 1\n\t}\n\treturn 2\n}\n';
  const profile = 'mode: set\nm/a.go:2.20,4.7 1 1\nm/a.go:4.7,6.3 1 0\nm/a.go:7.2,7.10 1 1\nm/b.go:1.1,2.1 1 1\n';
  const lines = coveredLines(profile, new Map([['m/a.go', { path: 'a.go', text }]]));
  expect(lines.map(({ line, hasRun }) => `${line} ${hasRun}`)).toEqual(['4 true', '5 false', '7 true']);
});
