import { expect, test, vi } from 'vitest';
import { caveatsOf } from '../../support/caveats.ts';
import { Folder, NO_TEXTS } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { Upstream } from '../../support/upstream.ts';

const lines = (from) =>
  Array.from({ length: 10 }, (_, n) => `line_${from + n} = 'some text of line ${from + n}'\n`).join('');
const SOURCE = `# team@widget-host.org.\n${lines(0)}`;

/** A fix, after which its module is renamed and then rewritten by steps, and its test file is deleted. */
function history() {
  const upstream = new Upstream();
  const [parent, fix, ...later] = upstream.project(
    'a/x',
    { 'lib/pkg/m.py': `${SOURCE}bug\n` },
    { 'lib/pkg/m.py': SOURCE, 't.py': 'old test\n' },
    { 'src/m.py': SOURCE },
    { 'src/m.py': lines(4), 't.py': 'another file\n' },
    { 'src/m.py': lines(20), 'u.py': 'another file\n', a: '1', b: '2', c: '3', d: '4' },
  );
  const fields = {
    parent: parent.commit,
    module: 'pkg.m',
    test_file: 't.py',
    subject: 'a/x 1',
    committed_at: '2023-11-14T22:13:21Z',
    source_before: `${SOURCE}bug\n`,
  };
  return { upstream, record: { ...fix, ...fields }, later };
}
async function audited(records, upstream, config = '') {
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': NO_TEXTS + config });
  await folder.ok('audit', ...upstream.flags);
  return folder;
}

test('renames are followed commit by commit, and a deleted file stays gone', async () => {
  const { upstream, record, later } = history();
  expect(caveatsOf(await audited([record], upstream))).toMatchObject([
    {
      id: 'r2',
      flags: ['path-renamed', 'path-gone', 'thin-statement', 'shipped'],
      filesChanged: 3,
      paths: { 'lib/pkg/m.py': 'renamed:src/m.py', 't.py': 'gone' },
      upstream: later.at(-1).commit,
      format: 2,
    },
  ]);
});

test('each way in which a citation can be wrong is named', async () => {
  const { upstream, record } = history();
  const cases = [
    [{ parent: record.commit }, ['parent']],
    [{ committed_at: '2023-11-14T22:13:22Z', parent_at: '2020-01-01' }, ['date', 'parentDate']],
    [{ committed_at: '2023-11-14T23:13:21+01:00', parent_at: '2023-11-14' }, undefined],
    [{ subject: 'Another' }, ['subject']],
    [{ source_before: 'bug\n', source_after: `${SOURCE}\n` }, ['source', 'sourceAfter']],
    [{ source_before: 'bug\n', granularity: 'function' }, undefined],
    [{ source_after: SOURCE.replace('team@widget-host.org', '[redacted]') }, undefined],
    [{ source_after: SOURCE.replace('line_0', '[redacted]') }, ['sourceAfter']],
  ];
  const folder = await audited(
    cases.map(([fields], id) => ({ ...record, id, ...fields })),
    upstream,
  );
  expect(caveatsOf(folder).map(({ mismatches }) => mismatches)).toEqual(cases.map(([, wrong]) => wrong));
});

test('the other flags, and a list of files as the label', async () => {
  const { upstream, record, later } = history();
  const bare = (id, commit, more) => ({ id, repo: 'a/x', commit, ...more });
  const unshipped = upstream.git(
    '-C',
    upstream.path('a/x.git'),
    'commit-tree',
    '-p',
    'main',
    '-m',
    "Merge branch 'x'",
    'main^{tree}',
  );
  const records = [
    bare('a', later.at(-1).commit),
    bare('b', unshipped),
    bare('c', 'f'.repeat(40)),
    bare('d', record.commit, { repo: 'no/such' }),
    bare('e', later[0].commit, { files: ['src/m.py', 'x.py'] }),
  ];
  const folder = await audited(records, upstream, 'roles: { paths: files }');
  expect(caveatsOf(folder).map(({ flags }) => flags)).toEqual([
    ['large-change', 'shipped'],
    ['merge-subject'],
    ['unreachable'],
    ['unreachable'],
    ['path-gone', 'shipped'],
  ]);
  expect(caveatsOf(folder)[4].paths).toEqual({ 'src/m.py': 'present', 'x.py': 'gone' });
});

test('the datasheet gives the clean count, offline, and a changed record is no longer audited', async () => {
  const { upstream, record, later } = history();
  const folder = await audited([record, { ...later[1], note: 'a' }], upstream);
  expect(folder.read('DATASHEET.md')).toMatch(
    /## Caveats.*1 record is flagged, which leaves \*\*1 clean record\*\*.*\| 2023 [^\n]* 100% \|.*`upstream`/s,
  );
  const upstreamCommit = later.at(-1).commit;
  expect(folder.read('DATASHEET.md')).not.toContain(upstreamCommit);
  expect((await folder.json('figures')).caveats.byUpstream).toMatchObject([{ value: `a/x at ${upstreamCommit}` }]);
  expect((await folder.json('explain', 'caveats.clean')).records).toMatchObject([{ id: later[1].id }]);
  await folder.ok('release', 'v1');
  const { caveats, releases } = await folder.json('figures');
  expect(releases.v1.caveats).toEqual(caveats);

  await folder.replace('oracles.jsonl', '"note":"a"', '"note":"b"').ok('build');
  expect((await folder.json('figures')).caveats).toMatchObject({ audited: 1, unaudited: 1, flagged: 1, clean: 0 });
  expect(folder.read('DATASHEET.md')).toContain('1 record is not audited yet.');
  expect((await folder.commit().json('remove', 'a/x')).mentions).toEqual([]);
});

test('over the network, a fault flags nothing, and a rerun goes on from the cache', async () => {
  const { upstream, record } = history();
  const [other] = upstream.project('b/y', {});
  const server = await serveGit(upstream.root);
  const records = [record, other, { ...other, id: 'z', commit: 'f'.repeat(40) }].map((each) => ({
    ...each,
    repo_url: `${server.url}/${each.repo}.git`,
  }));
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': `${NO_TEXTS}  protocols: [http]\n` });
  server.fault = ({ path }) => (path.startsWith('/b/') ? 500 : undefined);
  expect(await folder.failure('audit')).toMatchObject({ code: 'network' });
  expect(caveatsOf(folder).map(({ id }) => id)).toEqual([record.id]);

  Object.assign(server, { requests: [], fault: () => undefined });
  await folder.ok('audit');
  expect(server.requests.filter(({ path, wants }) => path.startsWith('/a/') && wants.length > 0)).toEqual([]);
  const online = folder.read('caveats.jsonl');
  expect(caveatsOf(folder).at(-1).flags).toEqual(['unreachable']);
  await folder.delete('caveats.jsonl').ok('audit', '--offline');
  expect(folder.read('caveats.jsonl')).toBe(online);
});

test('a mirror with none of the repositories leaves the last audit alone', async () => {
  const { upstream, record } = history();
  const folder = new Folder({ 'oracles.jsonl': [record], 'datasheet.yaml': NO_TEXTS });
  await folder.ok('audit', ...upstream.flags);
  const before = folder.read('caveats.jsonl');
  // A clock that races makes the audit long enough to save as it goes.
  let now = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => 60_000 * now++);
  expect((await folder.failure('audit', '--mirror', new Folder().root)).message).toContain('none of the repositories');
  clock.mockRestore();
  expect(folder.read('caveats.jsonl')).toBe(before);
});
