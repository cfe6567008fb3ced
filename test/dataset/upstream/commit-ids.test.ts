import { expect, test, vi } from 'vitest';
import { servedDataset } from '../../support/served.ts';
import { MIT } from '../../support/upstream.ts';

test("a shortened id does not cost the full id of a pull request's commit", async () => {
  const { upstream, records, folder } = await servedDataset();
  const [record] = records;
  const git = (...args) => upstream.git('-C', 'a/x.git', ...args);
  const pull = git('commit-tree', '-m', 'A pull request', '-p', 'main', 'main^{tree}');
  git('update-ref', 'refs/pull/1/head', pull);
  const commits = [record.commit.slice(0, 10), pull, 'f'.repeat(40)];
  folder.write({ 'oracles.jsonl': commits.map((commit, id) => ({ ...record, id, commit })) });
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'license-missing', line: 3 }]);
});

test("a repository's hash function is found out, whatever git's default is", async () => {
  const { upstream, server, records, folder } = await servedDataset();
  vi.stubEnv('GIT_DEFAULT_HASH', 'sha256');
  const [long] = upstream.project('b/y', { LICENSE: MIT });
  expect(long.commit).toHaveLength(64);
  const shortened = { ...long, commit: long.commit.slice(0, 40), repo_url: `${server.url}/b/y.git` };
  await folder.write({ 'oracles.jsonl': [...records, shortened] }).ok('audit');
  expect(folder.read('caveats.jsonl').match(/"flags":\["shipped"\]/g)).toHaveLength(2);
  expect(folder.texts()).toHaveLength(2);
});
