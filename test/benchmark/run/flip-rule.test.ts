import { beforeAll, expect, test } from 'vitest';
import { python } from '../../../src/benchmark/languages/python/language.ts';
import { fixTrees } from '../../../src/benchmark/run/fix-trees.ts';
import { confirmFlip, findFlip } from '../../../src/benchmark/run/flip-rule.ts';
import { withRunner } from '../../../src/benchmark/run/runner.ts';
import { judgeComparison } from '../../../src/benchmark/run/verdict.ts';
import { Folder } from '../../support/folder.ts';
import { historyOf } from '../mine/commits.ts';

const STATUSES = { p: 'passed', f: 'failed', n: 'not-run' };
const NO_UV = { obstacle: 'uv is not installed' };

/** An environment in which the one test has these outcomes before and after the fix: `fp` fails, and then passes. */
const environment = (packagesDate, [before, after], why = 'why') => ({
  description: { packagesDate },
  async run({ isReference }) {
    const status = STATUSES[isReference ? after : before];
    return { tests: [{ id: 't', names: ['t'], status, why }], unloaded: new Map(), timedOut: false };
  },
});
const machine = (outcomes, why) => environment(null, outcomes, why);
const dated = (outcomes) => environment('2024-01-02', outcomes);

const lfsPointer = (digit) => `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 1\n`;

/** Returns a function that judges the test in some environments, on a fix from one set of files to another. */
async function judgeOn(before, after) {
  const history = historyOf({ files: before }, { files: after }).withScratch(new Folder().root);
  const commit = await history.head();
  const trees = { broken: commit.parents[0], fixed: commit.id };
  const fix = await fixTrees(python, { history, commit, ...trees, testFiles: [] });
  return async (offers) => {
    async function* environments(_, tryOut) {
      for (const offer of offers) yield 'obstacle' in offer ? offer : await tryOut(offer);
    }
    const language = { ...python, runner: async () => ({ environments, close() {} }) };
    const { verdict, reason } = await withRunner({ sandbox: false }, (runner) =>
      findFlip(runner, { ...fix, language }, { files: [], names: ['t'] }, (run) => judgeComparison(run, ['t'], {})),
    );
    return `${verdict} ${reason}`;
  };
}

let judged: Awaited<ReturnType<typeof judgeOn>>;
beforeAll(async () => {
  judged = await judgeOn({ 'm.py': '0' }, { 'm.py': '1' });
});

test.each([
  ['fails on the fix, and nothing can be built', [machine('ff'), NO_UV], /^SKIP t fails on the fix.*uv is not/],
  ['passes on the parent, and nothing can be built', [machine('pp'), NO_UV], /^SKIP t does not fail.*uv is not/],
  ['passes on the parent, and cannot run where it should', [machine('pp'), dated('nn')], /^SKIP .*cannot run here/],
  ['fails in an environment that is built only in part', [NO_UV, dated('ff')], /^SKIP t fails on the fix.*uv is not/],
  ['flips in an environment that is built only in part', [machine('ff'), NO_UV, dated('fp')], /^PASS/],
  ['fails in an environment of its day', [machine('nn'), dated('ff'), NO_UV], /^FAIL t fails on the fix: why$/],
  ['fails on the only Python that the user wants', [machine('pp')], /^FAIL t does not fail on the parent$/],
])('a test that %s', async (_, environments, expected) => {
  expect(await judged(environments)).toMatch(expected);
});

test('a file that cannot be had makes a SKIP of any verdict that it may have caused', async () => {
  const files = { '.gitattributes': '*.bin filter=lfs\n', 'a.bin': lfsPointer('a'), 'b.bin': lfsPointer('b') };
  const unchanged = await judgeOn(files, { 'm.py': '1' });
  expect(await unchanged([machine('fp')])).toMatch(/^PASS/);
  expect(await unchanged([machine('fp', 'no b.bin')])).toMatch(/^SKIP .*b\.bin/);
  expect(await unchanged([machine('ff', 'no b.bin')])).toMatch(/^SKIP .*b\.bin.*, and t fails on the fix/);
  const changed = await judgeOn(files, { 'a.bin': lfsPointer('c') });
  expect(await changed([machine('fp')])).toMatch(/^SKIP .*a\.bin/);
});

test('a test that fails by chance on the parent is no flip, if the commit adds nothing else', async () => {
  const history = historyOf({ files: { 'm.py': '0' } }, { files: { 't.py': '' } }).withScratch(new Folder().root);
  const commit = await history.head();
  const fix = await fixTrees(python, {
    history,
    commit,
    broken: commit.parents[0],
    fixed: commit.id,
    testFiles: ['t.py'],
  });
  const flipped = [{ id: 't', names: ['t'], before: { status: 'failed' }, after: { status: 'passed' } }];
  expect(await confirmFlip({}, fix, flipped, { files: ['t.py'], names: ['t'] }, fix.reference.tree)).toMatchObject({
    verdict: 'FAIL',
    reason: expect.stringMatching(/^the fix changes nothing but tests/),
  });
});
