import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cachedClonePath } from '../../../src/dataset/upstream/cached-clones.ts';
import { dataset, record } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { Upstream } from '../../support/upstream.ts';

test("a takedown deletes the project's cached clone, and no other", async () => {
  const upstream = new Upstream();
  const commits = ['a/x', 'b/y'].flatMap((name) => upstream.project(name, {}));
  const server = await serveGit(upstream.root);
  const records = commits.map((each) => ({ ...each, repo_url: `${server.url}/${each.repo}.git` }));
  const folder = dataset(records, '  protocols: [http]\n');
  const areCached = () => records.map(({ repo_url }) => existsSync(cachedClonePath(repo_url)));
  await folder.ok('audit');
  expect(areCached()).toEqual([true, true]);
  expect((await folder.ok('remove', 'a')).stderr).toContain('1 clone');
  expect(areCached()).toEqual([false, true]);
});

test('a takedown goes ahead beside a linked folder, and names the link', async () => {
  const files = { 'data/a/1.jsonl': [record(1), record(2, { repo: 'b/y' })], 'more/2.jsonl': [record(3)] };
  const folder = dataset([], 'corpus: data/*/*.jsonl\n', files);
  symlinkSync('../more', folder.path('data/b'));
  const { exit, all } = await folder.run('remove', 'b/y');
  expect([exit, all]).toEqual([2, expect.stringContaining('data/b')]);
  expect(folder.read('data/a/1.jsonl')).not.toContain('b/y');
  expect(folder.read('datasheet.yaml')).toContain('removed:');
});
