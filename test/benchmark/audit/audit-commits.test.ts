import { expect, test } from 'vitest';
import { audit } from '../../../src/benchmark/audit/audit.ts';
import { caveatsOf } from '../../support/caveats.ts';
import { commitGraph } from '../../support/commit-graph.ts';
import { dataset } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';

const { upstream, ids } = commitGraph(
  {
    root: { files: { doomed: 'd\n', old: 'o\n' } },
    first: { message: "Merge branch 'x'", files: { a: 'a\n', b: 'b\n', doomed: 'e\n', old: 'p\n' } },
    between: { files: { a: null, moved: 'a\n' } },
    last: { files: { b: 'c\n', doomed: null, old: null, new: 'p\n' } },
    later: { files: { b: null } },
    unmerged: { files: { z: 'z\n' } },
  },
  'later',
);
const ticket = (id, commits, paths = []) => ({
  ...{ id, fingerprint: id, repo: 'a/x', commit: ids.last, committed_at: '2024-01-04' },
  ...{ ticket: id, commits, paths, matched_by: 'corpus-datasheet mine --tickets' },
});

test("the flags cover all of a record's commits, until the role is turned off", async () => {
  const paths = ['a', 'b', 'doomed', 'new', 'old'];
  const folder = dataset(
    [
      ticket('1', [ids.last, ids.first], paths),
      ticket('2', JSON.stringify([ids.unmerged.slice(0, 9)]), '["old"]'),
      ticket('3', ['f'.repeat(40), ids.last]),
      { id: '4', repo: 'a/x', commit: ids.last, commits: [ids.first], paths },
    ],
    'audit: { maxFiles: 4 }\n',
  );
  await folder.ok('audit', ...upstream.flags);
  expect(caveatsOf(folder).map(({ flags, filesChanged, paths }) => [flags, filesChanged, paths])).toEqual([
    [
      ['large-change', 'merge-subject', 'path-renamed', 'path-gone', 'shipped'],
      5,
      { a: 'renamed:moved', b: 'gone', new: 'present' },
    ],
    [['path-renamed'], 4, { old: 'renamed:new' }],
    [['unreachable'], null, {}],
    [['shipped'], 3, {}],
  ]);
  expect(folder.read('DATASHEET.md')).toContain('the flags cover them all');

  folder.write({ 'datasheet.yaml': `${folder.read('datasheet.yaml')}roles: { commits: false }` });
  expect((await folder.json('figures')).caveats).toMatchObject({ audited: 1, unaudited: 3 });
});

test('a list with something other than commit ids is an error', async () => {
  const failure = await dataset([ticket('1', ['HEAD'])]).failure('audit', ...upstream.flags);
  expect(failure).toMatchObject({ line: 1, message: expect.stringContaining('"HEAD", which is not a commit id') });
});

test('`only` leaves the other records and their caveats alone', async () => {
  const folder = dataset([ticket('1', [ids.last])]);
  await folder.ok('audit', ...upstream.flags);
  const before = folder.replace('caveats.jsonl', ids.later, ids.last).read('caveats.jsonl');
  folder.append(
    ticket('2', [ids.last]),
    { ...ticket('3', [ids.last]), repo: 'not/mirrored' },
    { id: '4', repo: 'a/x' },
  );
  const only = ({ project }, hasCaveat) => project === 'a/x' && !hasCaveat;
  const { caveats } = await audit({ cwd: folder.root, mirror: upstream.root, only });
  expect(caveats.map(({ id }) => id)).toEqual(['2']);
  expect(caveatsOf(folder)).toEqual([JSON.parse(before), expect.objectContaining({ id: '2', upstream: ids.later })]);
});

test('a cached clone fetches a listed commit that is on no branch', async () => {
  upstream.git('-C', upstream.path('a/x.git'), 'update-ref', 'refs/pull/1/head', ids.unmerged);
  upstream.git('-C', upstream.path('a/x.git'), 'branch', '-D', 'at-unmerged');
  const { url } = await serveGit(upstream.root);
  const folder = dataset([{ ...ticket('1', [ids.unmerged]), repo_url: `${url}/a/x.git` }], '  protocols: [http]\n');
  await folder.ok('audit');
  expect(caveatsOf(folder)).toMatchObject([{ flags: [], filesChanged: 4 }]);
});
