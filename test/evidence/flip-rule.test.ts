import { beforeAll, expect, test } from 'vitest';
import { findFlip } from '../../src/evidence/flip-rule.ts';
import { judge } from '../../src/evidence/judge.ts';
import { pairOf } from '../../src/runner/pair.ts';
import { pythonSource } from '../../src/runner/python/source/reader.ts';
import { historyOf } from '../mine/commits.ts';
import { Folder } from '../support/folder.ts';

const STATUSES = { p: 'passed', f: 'failed', n: 'not-run' };
const NO_UV = { obstacle: 'uv is not installed' };

/** An environment in which the one test has these outcomes before and after the fix: `fp` fails, and then passes. */
const environment = (packagesDate, [before, after]) => ({
  description: { packagesDate },
  async run({ side }) {
    const status = STATUSES[side === 'before' ? before : after];
    return { tests: [{ id: 't', names: ['t'], status, why: 'why' }], unloaded: new Map(), timedOut: false };
  },
});
const machine = (outcomes) => environment(null, outcomes);
const dated = (outcomes) => environment('2024-01-02', outcomes);

let pair: Awaited<ReturnType<typeof pairOf>>;
let scratch: string;
beforeAll(async () => {
  scratch = new Folder().root;
  const history = historyOf({ files: { 'm.py': '0' } }, { files: { 'm.py': '1' } }).withScratch(scratch);
  const commit = await history.head();
  pair = await pairOf(pythonSource, { history, commit, broken: commit.parents[0], fixed: commit.id, testFiles: [] });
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
  const runner = { scratch, adapter: { environments: () => environments } };
  const selection = { files: [], names: ['t'] };
  const { verdict, reason } = await findFlip(runner, pair, selection, (result) => judge(result, ['t'], {}));
  expect(`${verdict} ${reason}`).toMatch(expected);
});
