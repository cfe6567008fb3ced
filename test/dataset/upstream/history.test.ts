import { expect, test } from 'vitest';
import { EMPTY_TREE, History } from '../../../src/dataset/upstream/history.ts';
import { Upstream } from '../../support/upstream.ts';

const upstreamWith = (...trees) => {
  const upstream = new Upstream();
  const commits = upstream.project('a/x', ...trees).map(({ commit }) => commit);
  return { upstream, commits, gitDir: upstream.path('a/x.git') };
};

test('files and changed paths are those that git lists', async () => {
  const { upstream, commits, gitDir } = upstreamWith(
    { 'a/b/c': '1', 'a.b': '1', 'same/c': '1', link: { target: 'a' } },
    { 'a/b/c': '2', 'a/é f': '1', 'same/c': '1', 'moved/c': '1' },
  );
  const history = new History(gitDir);
  const listed = (...args) =>
    upstream
      .git('-C', gitDir, ...args)
      .split('\0')
      .filter(Boolean);
  for (const commit of commits)
    expect(await history.files(commit)).toEqual(listed('ls-tree', '-rz', '--name-only', commit));
  expect(await history.files(EMPTY_TREE)).toEqual([]);
  await history.log();
  expect(await history.changedPaths(...commits)).toEqual(listed('diff-tree', '-r', '-z', '--name-only', ...commits));
});

test('a missing file with a space in its name does not disturb the others of a request', async () => {
  const { commits, gitDir } = upstreamWith({ a: 'text' });
  const files = await new History(gitDir).readFiles(['no such', 'a'].map((path) => ({ commit: commits[0], path })));
  expect(files.map((file) => file?.toString())).toEqual([undefined, 'text']);
});
