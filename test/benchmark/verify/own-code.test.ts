import { beforeAll, expect, test } from 'vitest';
import { python } from '../../../src/benchmark/languages/python/language.ts';
import { fixTrees } from '../../../src/benchmark/run/fix-trees.ts';
import { treeOfRecord } from '../../../src/benchmark/verify/own-code.ts';
import { Folder } from '../../support/folder.ts';
import { historyOf } from '../mine/commits.ts';

const method = (value, owner = 'ada@example.com') => `    def f(self):  # ${owner}\r\n        return ${value}\r\n`;
const classes = (a, b) => `class A:\r\n${a}class B:\r\n${b}`;
const BROKEN = classes(method(0), method(0));
const FIXED = `import os\r\n${classes(method(0), method(1))}`;
const FUNCTION = { module: 'pkg.m', granularity: 'function', source: method(0), sourceAfter: method(1) };

let fix: Awaited<ReturnType<typeof fixTrees>>;
beforeAll(async () => {
  const history = historyOf(
    { files: { 'pkg/m.py': BROKEN, 'data.json': '0' } },
    { files: { 'pkg/m.py': FIXED, 'data.json': '1' } },
  ).withScratch(new Folder().root);
  const commit = await history.head();
  fix = await fixTrees(python, { history, commit, broken: commit.parents[0], fixed: commit.id, testFiles: [] });
});

test.each([
  ['a method that two classes have', FUNCTION, classes(method(0), method(1))],
  [
    'a method, with no module or granularity',
    { source: method(0), sourceAfter: method(1) },
    classes(method(0), method(1)),
  ],
  [
    'a redacted method',
    { ...FUNCTION, source: method(0, '[redacted]'), sourceAfter: method(1, '[redacted]') },
    classes(method(0), method(1, '[redacted]')),
  ],
  ['a whole file', { module: 'pkg/m.py', sourceAfter: FIXED }, FIXED],
  ["a file that is not the commit's", { module: 'pkg.m', granularity: 'file', sourceAfter: '$&' }, '$&'],
])('%s is laid over the parent, and nothing else is', async (_, role, text) => {
  const tree = await treeOfRecord(fix, { role });
  expect(await fix.reference.history.changedPaths(fix.broken, tree)).toEqual(['pkg/m.py']);
  expect(String(await fix.reference.history.file(tree, 'pkg/m.py'))).toBe(text);
});

test('a record that holds no code stands for the whole fix', async () => {
  expect(await treeOfRecord(fix, { role: { module: 'pkg.m' } })).toBe(fix.reference.tree);
});

test.each([
  [{ source: method(7) }, 'FAIL', "the record's source is not in the parent's pkg/m.py"],
  [{ granularity: 'file', source: FIXED, sourceAfter: FIXED }, 'FAIL', 'is not in the parent'],
  [{ source: undefined, granularity: undefined }, 'SKIP', 'does not say what its code replaces'],
  [{ module: 'pkg.absent' }, 'SKIP', 'roles.module'],
])('code that has no place in the parent is no PASS: %j', async (role, verdict, reason) => {
  const judged = await treeOfRecord(fix, { role: { ...FUNCTION, ...role } });
  expect(judged).toEqual({ verdict, reason: expect.stringContaining(reason) });
});
