import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { caveatsOf } from '../../support/caveats.ts';
import { Folder, NO_TEXTS } from '../../support/folder.ts';
import { Upstream } from '../../support/upstream.ts';

const edit = (path, before = 'a') =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${before}\n+b\n`;
const create = (path) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+b\n`;
const remove = (path) =>
  `diff --git a/${path} b/${path}\ndeleted file mode 100644\n--- a/${path}\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n`;
const rename = (from, to) =>
  `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;
const task = (id, commit, patch, more = {}) => ({ instance_id: id, repo: 'a/x', base_commit: commit, patch, ...more });

test("a record's size, paths and source come from its patch, and nothing from its base commit's subject", async () => {
  const upstream = new Upstream();
  upstream.project(
    'a/x',
    { 'm.py': 'a\n', old: 'a\n', x: 'moves\n' },
    { 'm.py': 'b\n', y: 'moves\n', made: 'b\n' },
    { 'm.py': 'b\n', z: 'moves\n' },
  );
  const base = upstream.git(
    '-C',
    upstream.path('a/x.git'),
    'commit-tree',
    '-p',
    'main~2',
    '-m',
    "Merge branch 'x'",
    'main~2^{tree}',
  );
  const fields = { module: 'm', source_before: 'a\n', source_after: 'b\n', parent: base, subject: "Merge branch 'x'" };
  const folder = new Folder({
    'datasheet.yaml': `${NO_TEXTS}audit: { maxFiles: 1 }`,
    'oracles.jsonl': [
      task('a', base, edit('m.py'), { test_patch: create('t.py'), ...fields }),
      task('b', base, create('made') + create('never') + remove('old') + rename('x', 'y')),
      task('c', base, edit('m.py', 'other'), { test_patch: 'no patch' }),
      task('d', base, ''),
    ],
  });
  await folder.ok('audit', ...upstream.flags);
  expect(
    caveatsOf(folder).map(({ flags, filesChanged, paths, mismatches }) => [flags, filesChanged, paths, mismatches]),
  ).toEqual([
    [['thin-statement'], 1, { 'm.py': 'present' }, undefined],
    [['large-change', 'path-renamed', 'path-gone'], 4, { made: 'gone', y: 'renamed:z' }, undefined],
    [['citation-mismatch'], 1, { 'm.py': 'present' }, ['patch', 'testPatch']],
    [[], null, {}, undefined],
  ]);
  expect(folder.read('DATASHEET.md')).toContain('its commit is the state before the fix');
  expect(folder.read('DATASHEET.md')).not.toContain('shipped');
});

test('a column named patch needs the role set, and evidence from before that lapses', async () => {
  const upstream = new Upstream();
  const [record] = upstream.project('a/x', { f: 'a\n' });
  const folder = new Folder({ 'datasheet.yaml': NO_TEXTS, 'oracles.jsonl': [{ ...record, patch: edit('f') }] });
  await folder.ok('audit', ...upstream.flags);
  const [{ id, project, digest, flags }] = caveatsOf(folder);
  expect(flags).toEqual(['shipped']);

  folder.write({
    'datasheet.yaml': `${NO_TEXTS}roles: { patch: patch }`,
    'verdicts.jsonl': [{ id, project, digest, verdict: 'PASS', reason: '', interpreter: null, format: 1 }],
  });
  expect(await folder.json('figures')).toMatchObject({ caveats: { unaudited: 1 }, verdicts: { verified: 0 } });
  await folder.ok('audit', ...upstream.flags);
  expect(caveatsOf(folder)).toMatchObject([{ flags: [], paths: { f: 'present' } }]);
  folder.write({ 'datasheet.yaml': NO_TEXTS });
  expect(await folder.json('figures')).toMatchObject({ caveats: { unaudited: 1 }, verdicts: { verified: 1 } });
});

test('an object that a partial clone lacks leaves only the records that need it unaudited', async () => {
  const upstream = new Upstream();
  const text = 'a line of text\n'.repeat(9);
  const [first, second] = upstream.project(
    'a/x',
    { f: 'a\n', x: 'a\n', 'm.py': text },
    { f: 'a\n', y: 'a\n', 'n.py': `${text}more\n` },
  );
  const git = (...args) => upstream.git('-C', upstream.path('a/x.git'), ...args);
  const lost = git('rev-parse', 'main~:m.py');
  rmSync(upstream.path(`a/x.git/objects/${lost.slice(0, 2)}/${lost.slice(2)}`));
  const folder = new Folder({
    'datasheet.yaml': NO_TEXTS,
    'oracles.jsonl': [
      task('a', first.commit, edit('f') + edit('x')),
      task('b', first.commit, edit('m.py')),
      { id: 'c', repo: 'a/x', commit: first.commit, test_file: 'm.py' },
      { id: 'd', repo: 'a/x', commit: second.commit },
    ],
  });
  expect((await folder.json('audit', ...upstream.flags)).unaudited).toEqual([
    { id: 'b', project: 'a/x', reason: 'the clone lacks the contents of m.py' },
    { id: 'c', project: 'a/x', reason: `the clone lacks the object ${lost}` },
    { id: 'd', project: 'a/x', reason: `the clone lacks the object ${lost}` },
  ]);
  expect(caveatsOf(folder)).toMatchObject([{ id: 'a', paths: { f: 'present', x: 'renamed:y' } }]);
  expect(folder.read('DATASHEET.md')).toContain('3 records are not audited yet');
});
