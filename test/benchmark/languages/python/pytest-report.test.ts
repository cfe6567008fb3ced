import { expect, test } from 'vitest';
import { readReport } from '../../../../src/benchmark/languages/python/pytest-report.ts';
import { jsonLines } from '../../../support/folder.ts';

const ID = 't.py::test_a';
const report = (phase, outcome, why = '') => ({ event: 'report', id: ID, phase, outcome, why });

/** The status of one test on the parent and on the fix, if both runs wrote these reports. */
function statuses(reports, { exit = {}, unknownMarks = [] } = {}) {
  const lines = `${jsonLines([{ event: 'found', id: ID, unknownMarks }, ...reports])}{"event": "cut sho`;
  const on = (isReference) =>
    readReport(lines, { exitCode: 0, output: '', ...exit }, { isReference, isOwnModule: (name) => name === 'pkg' });
  return [false, true].map((isReference) => on(isReference).tests[0].status).join(' ');
}

test.each([
  ['call', 'assert 1 == 2', 'failed failed'],
  ['setup', "fixture 'mocker' not found", 'not-run not-run'],
  ['call', "ModuleNotFoundError: No module named 'pkg.new'", 'failed not-run'],
  ['call', "ModuleNotFoundError: No module named 'numpy'", 'not-run not-run'],
  ['call', 'async def functions are not natively supported.', 'not-run not-run'],
  ['call', 'OSError: [Errno 101] Network is unreachable', 'not-run not-run'],
  ['call', "OSError: [Errno 30] Read-only file system: '/var'", 'not-run not-run'],
  ['call', "FileNotFoundError: [Errno 2] No such file or directory: 'out.txt'", 'failed failed'],
  ['call', 'OSError: AF_UNIX path too long', 'not-run not-run'],
  ['call', 'MemoryError', 'not-run not-run'],
])('a %s that fails with "%s" is: %s', (phase, why, expected) => {
  expect(statuses([report(phase, 'failed', why)])).toBe(expected);
});

test('a failed subtest fails a test that pytest reports as passed', () => {
  expect(statuses([report('subtest', 'failed'), report('call', 'passed')])).toBe('failed failed');
  expect(statuses([report('subtest', 'skipped'), report('call', 'passed')])).toBe('passed passed');
});

test('a failure on the fix under a mark that no plugin knows does not count', () => {
  expect(statuses([report('call', 'failed')], { unknownMarks: ['freeze_time'] })).toBe('failed not-run');
});

test('a test with no result has not failed, unless Python crashed in it on the parent', () => {
  const begun = [report('setup', 'passed')];
  expect(statuses(begun)).toBe('not-run not-run');
  expect(statuses(begun, { exit: { exitCode: null, exceeded: 'time' } })).toBe('not-run not-run');
  expect(statuses([], { exit: { exitCode: 139 } })).toBe('not-run not-run');
  expect(statuses(begun, { exit: { exitCode: 139 } })).toBe('failed not-run');
});
