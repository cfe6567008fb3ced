import { readdirSync, utimesSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { cacheFolder } from '../../../src/dataset/storage/cache/folders.ts';
import { cachedClonePath, deleteCachedClones, updateCachedClone } from '../../../src/dataset/upstream/cached-clones.ts';
import { Remote } from '../../../src/dataset/upstream/remote.ts';
import { Retries } from '../../../src/dataset/upstream/retries.ts';
import { Folder } from '../../support/folder.ts';
import { Upstream } from '../../support/upstream.ts';

function cache(...projects) {
  vi.stubEnv('XDG_CACHE_HOME', new Folder().root);
  const upstream = new Upstream();
  for (const project of projects) upstream.project(project, {});
  const urlOf = (project) => `file://${upstream.path(`${project}.git`)}`;
  return {
    upstream,
    update: (project, retries = new Retries(() => {}, 1)) =>
      updateCachedClone(urlOf(project), new Remote(urlOf(project), 10, retries), []),
    clone: (project) => new Folder({}, cachedClonePath(urlOf(project))),
  };
}

test('a lock is deleted only once it blocks a fetch and is stale', async () => {
  const { upstream, update, clone } = cache('a/x');
  await Promise.all([update('a/x'), update('a/x')]);
  const files = clone('a/x').write({ 'refs/heads/live.lock': '', 'refs/heads/killed.lock': '' });
  utimesSync(files.path('refs/heads/killed.lock'), 0, 0);
  upstream.git('-C', 'a/x.git', 'branch', 'killed');
  const updated = update('a/x', new Retries(() => {}));
  await vi.waitUntil(() => !files.has('refs/heads/killed.lock'), { timeout: 20_000, interval: 5 });
  expect(files.has('refs/heads/live.lock')).toBe(true);
  files.delete('refs/heads/live.lock');
  await updated;
  expect(files.list('refs/heads')).toEqual(['refs/heads/killed', 'refs/heads/main']);
});

test('the matching clones are deleted, with those of the first release, which do not record their URL', async () => {
  const { upstream, update, clone } = cache('a/x', 'b/y');
  expect(deleteCachedClones(() => true)).toBe(0);
  await Promise.all([update('a/x'), update('b/y')]);
  upstream.git('init', '-q', '--bare', '--template=', clone('c/z').root);
  expect(deleteCachedClones((url) => url.endsWith('/a/x.git'))).toBe(2);
  expect([readdirSync(cacheFolder('clones')).length, clone('b/y').has('HEAD')]).toEqual([1, true]);
});
