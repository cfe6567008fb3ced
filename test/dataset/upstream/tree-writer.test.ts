import { readdirSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { History } from '../../../src/dataset/upstream/history.ts';
import { MissingObject } from '../../../src/dataset/upstream/repository.ts';
import { PatchError } from '../../../src/dataset/upstream/tree-writer.ts';
import { Folder } from '../../support/folder.ts';
import { Upstream } from '../../support/upstream.ts';

function project(...trees) {
  const upstream = new Upstream();
  const commits = upstream.project('a/x', ...trees).map(({ commit }) => commit);
  const git = (...args) => upstream.git('-C', upstream.path('a/x.git'), ...args);
  const folder = new Folder();
  const history = new History(upstream.path('a/x.git')).withScratch(folder.path('with:colon'));
  return { upstream, commits, git, folder, history };
}
const edit = (from, to, before = 'a', after = 'b') => `--- ${from}\n+++ ${to}\n@@ -1 +1 @@\n-${before}\n+${after}\n`;

test('patches as datasets hold them apply, and nothing is added to the clone', async () => {
  const { upstream, commits, git, history } = project(
    { 'src/f': 'a\n', dos: 'a\r\n', bin: '\0a' },
    { 'src/f': 'a\n', dos: 'a\r\n', bin: '\0b' },
  );
  const [base] = commits;
  const listing = () => readdirSync(upstream.root, { recursive: true });
  const before = listing();
  const stub =
    'diff --git a/p.png b/p.png\nnew file mode 100644\nindex 0000000..1234567\nBinary files /dev/null and b/p.png differ\n';
  const withStub = `${stub}diff --git a/src/f b/src/f\n${edit('a/src/f', 'b/src/f')}`;
  const cases = [
    [edit('a/src/f', 'b/src/f').trimEnd(), 'src/f', 'b\n'],
    [edit('src/f.orig', 'src/f'), 'src/f', 'b\n'],
    [edit('old/src/f', 'new/src/f'), 'src/f', 'b\n'],
    [edit('a/dos', 'b/dos', 'a\r', 'b\r'), 'dos', 'b\r\n'],
    [`${git('diff', '--binary', ...commits, '--', 'bin')}\n\n`, 'bin', '\0b'],
  ];
  await Promise.all(
    cases.map(async ([patch, path, content]) => {
      const tree = await history.applyPatch(base, patch);
      expect([await history.changedPaths(base, tree), String(await history.file(tree, path))]).toEqual([
        [path],
        content,
      ]);
    }),
  );
  expect(await history.applyPatch(base, '')).toBe(await history.treeId(base));
  expect(String(await history.file(await history.applyPatch(base, withStub), 'src/f'))).toBe('b\n');
  expect(await history.patchPaths(base, withStub)).toEqual(['p.png', 'src/f']);
  expect(await history.patchPaths(base, edit('old/src/f', 'new/src/f'))).toEqual(['src/f']);
  for (const patch of [
    edit('a/src/f', 'b/src/f', 'other'),
    'no patch',
    '--- /dev/null\n+++ b/../up\n@@ -0,0 +1 @@\n+a\n',
  ])
    await expect(history.applyPatch(base, patch)).rejects.toThrow(PatchError);
  expect(listing()).toEqual(before);
});

test("neither the user's settings nor the clone's change a patch or a checkout", async () => {
  const { commits, git, folder, history } = project({ f: 'a\n', '.gitattributes': 'f filter=upper\n' });
  git('config', 'filter.upper.smudge', 'tr a-z A-Z');
  folder.write({ config: '[core]\nautocrlf = true\n[apply]\nwhitespace = fix\n' });
  vi.stubEnv('GIT_CONFIG_GLOBAL', folder.path('config'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await history.checkOut(await history.applyPatch(commits[0], edit('a/f', 'b/f', 'a', 'b ')), folder.path('out'));
  expect(folder.read('out/f')).toBe('b \n');
});

test('an overlay adds, replaces and deletes, also where a file became a folder', async () => {
  const { commits, git, history } = project({ kept: '1', gone: '1', t: '1' }, { kept: '2', 't/new': '2' });
  const tree = await history.overlay(commits[0], commits[1], ['gone', 't/new', 'code.py', 'nowhere']);
  expect(await history.files(tree)).toEqual(['code.py', 'kept', 't/new']);
  expect(await history.changedPaths(tree, commits[1])).toEqual(['kept']);

  git('tag', 'latest', commits[1]);
  expect(await history.nearestTag(commits[1])).toBeUndefined();
  git('tag', 'v1.0-rc-1', commits[0]);
  expect(await history.nearestTag(commits[1])).toEqual({ name: 'v1.0-rc-1', distance: 1 });
});

test('a file that the clone lacks stops only what needs it', async () => {
  const { upstream, commits, git, folder, history } = project({ big: 'lost\n', f: 'a\n' });
  const id = git('rev-parse', 'main:big');
  rmSync(upstream.path(`a/x.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  const tree = await history.applyPatch(commits[0], edit('a/f', 'b/f'));
  expect(await history.checkOut(tree, folder.path('out'))).toEqual(['big']);
  expect(folder.read('out/f')).toBe('b\n');
  await expect(history.applyPatch(tree, edit('a/big', 'b/big', 'lost'))).rejects.toThrow(MissingObject);
});

test('a tree with an unsafe path is not checked out', async () => {
  const { commits, folder, history } = project({ '.git/config': 'a\n' });
  await expect(history.checkOut(commits[0], folder.path('out'))).rejects.toThrow('invalid path');
  expect(readdirSync(folder.path('out'))).toEqual([]);
});
