import { describe, expect, test } from 'vitest';
import { python } from '../../../../src/benchmark/languages/python/language.ts';
import { fixTrees } from '../../../../src/benchmark/run/fix-trees.ts';
import { withRunner } from '../../../../src/benchmark/run/runner.ts';
import { Folder } from '../../../support/folder.ts';
import { canRunTests, plainPython, returning, testFile } from '../../../support/python.ts';
import { historyOf } from '../../mine/commits.ts';

const FILE = 'tests/test_m.py';
const TESTS = testFile({
  a: 'assert f()',
  b: 'assert f()',
  sleeps: 'f() or time.sleep(1)',
  loops: 'f() or sum(iter(int, 1))',
});

describe.runIf(canRunTests)('a run of Python tests', () => {
  test.each([true, false])('stops at a chosen failure, and at its limit on CPU time (sandbox: %s)', async (sandbox) => {
    const commits = [{ files: returning(0) }, { files: { ...returning(1), [FILE]: TESTS } }];
    const history = historyOf(...commits).withScratch(new Folder().root);
    const commit = await history.head();
    const fix = await fixTrees(python, { history, commit, broken: commit.parents[0], fixed: commit.id, testFiles: [] });
    const interpreters = { python: [plainPython().command] };
    const selection = { files: [FILE], names: [FILE] };
    const statuses = ({ tests }) => tests.map(({ status }) => status).join(' ');

    await withRunner({ timeout: 100, sandbox, install: false, interpreters, env: process.env }, async (runner) => {
      const { control, run } = (await runner.environments(fix, selection).next()).value;
      const stopped = await run(fix.broken, { ...selection, stopAt: [`${FILE}::test_b`] });
      expect(statuses(stopped)).toBe('failed failed not-run not-run');
      expect(stopped).toMatchObject({ stoppedEarly: true, problem: undefined });

      const endless = await run(fix.broken, { ...selection, cpuLimit: control.cpuSeconds + 0.8 });
      expect(statuses(endless)).toBe('failed failed passed not-run');
      expect(endless).toMatchObject({ timedOut: true, stoppedEarly: false });
      expect(endless.seconds).toBeLessThan(100);
    });
  });
});
