import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../../support/folder.ts';

const [BASE, FIX, ELSEWHERE] = ['a', 'b', 'c'].map((digit) => digit.repeat(40));
const patchOf = (old, now, { line = 10, path = 'lib.py', context = ' def f(x):\n' } = {}) =>
  `diff --git a/${path} b/${path}\nindex ${line}..22 100644\n--- a/${path}\n+++ b/${path}\n@@ -${line},2 +${line},2 @@\n${context}-    ${old}\n+    ${now}\n`;
const PATCH = patchOf('return x', 'return x + 1');
const task = (more) => ({ instance_id: 'theirs', repo: 'acme/widget', base_commit: BASE, patch: PATCH, ...more });
const OUR_TASK = task({ instance_id: 'ours' });
const CODE = { source_before: 'def f(x):\n  return x\n', source_after: 'def f(x):\n  return x+1\n' };
const fix = (more) => ({ id: 'fix', repo: 'acme/widget', commit: FIX, parent: BASE, ...more });
const OTHER_PATCH = patchOf('pass', 'raise');

describe('a record is shared', () => {
  // biome-ignore format: one case to a line
  test.each([
    ['with the same id', OUR_TASK, { id: 'ours' }, 'id'],
    ['with a number as its id, in one project', { id: 7, repo: 'a/b' }, { id: '7', repo: 'A/B' }, 'id'],
    ['not with that number in another project', { id: 7, repo: 'a/b' }, { id: 7, repo: 'c/d' }, undefined],
    ['with the same fingerprint', fix({ fingerprint: 'f1' }), { repo: 'acme/widget', fingerprint: 'f1' }, 'change'],
    ['with a shortened fix commit', fix(), { repo_url: 'https://github.com/Acme/widget.git', fix_commit: 'BBBBBBBB' }, 'change'],
    ['not with a commit that only starts alike', fix(), fix({ id: 'x', commit: `${'b'.repeat(9)}0` }), undefined],
    ['not with its commit in another project', fix(), fix({ id: 'x', repo: 'c/d' }), undefined],
    ['not with a task that starts at its fix', fix(), task({ base_commit: FIX }), undefined],
    ['with the task that starts at its parent', fix(CODE), task(), 'change'],
    ['with that task, if it has no code to say otherwise', fix(), task(), 'change'],
    ['not with that task, if the lines differ', fix(CODE), task({ patch: OTHER_PATCH }), undefined],
    ['not with that task, if it only moves lines', fix({ source_before: 'a\nb', source_after: 'b\na' }), task(), undefined],
    ['with one file of a patch on another base', fix(CODE), task({ base_commit: ELSEWHERE, patch: PATCH + patchOf('1', '2', { path: 'NEWS' }) }), 'change'],
    ['not with another task on its base', OUR_TASK, task({ patch: OTHER_PATCH }), undefined],
    ['not with a task on its base that has no patch', OUR_TASK, task({ patch: '' }), undefined],
    ['with its patch, moved and respaced', OUR_TASK, { uid: 'x', diff: patchOf('return  x', 'return x+1', { line: 99 }).replaceAll('\n', '\r\n') }, 'patch'],
    ['with its patch in less context', OUR_TASK, task({ patch: patchOf('return x', 'return x + 1', { context: '' }) }), 'change'],
    ['not with its lines in another file', OUR_TASK, task({ patch: patchOf('return x', 'return x + 1', { path: 'b.py' }) }), undefined],
    ['not with its patch reversed', OUR_TASK, task({ patch: patchOf('return x + 1', 'return x') }), undefined],
  ])('%s', async (_, ours, theirs, by) => {
    const folder = dataset([ours], 'compare: { other: other.jsonl }', { 'other.jsonl': [theirs] });
    const { value, records } = await folder.json('explain', 'overlap.other');
    expect([value.records, records[0]?.other.by]).toEqual([by ? 1 : 0, by]);
  });
});

const OURS = [record(1), record(2), record(3, { repo: 'other/gadget', committed_at: '2020-01-01' }), record(4)];
const THEIRS = [
  record(1),
  record(1),
  record(8, { repo: 'OTHER/gadget' }),
  record(9, { repo: 'not/ours', license: 'GPL-3.0-only', committed_at: 'never' }),
];
const OVERLAP = { records: 1, share: 0.25, projects: ['acme/widget', 'other/gadget'] };

async function compared(config = '') {
  const folder = dataset(OURS, `compare: { swe-bench: theirs.jsonl }\n${config}`, {
    '.gitignore': 'theirs.jsonl\n',
    'theirs.jsonl': THEIRS,
  });
  await folder.ok('build');
  return folder.commit();
}

test('the page has a block, and the other corpus is neither credited nor exported', async () => {
  const folder = await compared(
    'outputs: { croissant: true, huggingface: true, latex: true }\ncustom: { own: { value: \'records - overlap["swe-bench"].records\' } }',
  );
  expect(await folder.json('figures')).toMatchObject({ overlap: { 'swe-bench': OVERLAP }, custom: { own: 3 } });
  expect(folder.read('DATASHEET.md')).toMatch(/\| swe-bench \| +1 \| +25% \| +2 \|/);
  const { 'theirs.jsonl': _, '.gitignore': __, 'datasheet.yaml': ___, ...written } = folder.contents();
  expect(Object.values(written).join()).not.toMatch(/not\/ours|GPL|theirs\.jsonl/);
  expect((await folder.json('figures', '--since', '2024')).overlap['swe-bench']).toEqual({
    records: 1,
    share: 1 / 3,
    projects: ['acme/widget'],
  });
});

test('a change to the other corpus is drift, even for a staged check that has passed', async () => {
  const folder = await compared();
  await folder.ok('check', '--staged');
  folder.write({ 'theirs.jsonl': [...THEIRS, record(2)] });
  expect(await folder.json('check', '--staged')).toMatchObject({ exit: 1 });
});

describe('if the other corpus is absent', () => {
  test("the lock's result stands while our records are unchanged", async () => {
    const folder = (await compared()).delete('theirs.jsonl');
    expect(await folder.json('check', '--strict')).toMatchObject({ exit: 0, codes: ['corpus-not-seen'] });
    await folder.write({ 'oracles.jsonl': OURS.toReversed() }).ok('build');
    expect((await folder.json('figures')).overlap['swe-bench']).toEqual(OVERLAP);
    expect((await folder.failure('explain', 'overlap.swe-bench')).message).toContain('Download it');
  });

  test('the page leaves it out once they change', async () => {
    const folder = (await compared()).delete('theirs.jsonl').append(record(8));
    expect(await folder.json('build')).toMatchObject({ exit: 0, codes: ['overlap-unchecked'] });
    expect(folder.read('DATASHEET.md')).not.toContain('swe-bench');
    expect((await folder.json('check', '--strict')).exit).toBe(1);
    expect((await folder.json('check')).exit).toBe(0);
  });

  test('a path that no build has seen is an error', async () => {
    const failure = await dataset(OURS, 'compare: { a: typo.jsonl }').failure('build');
    expect(failure).toMatchObject({ file: 'datasheet.yaml', line: 3, message: expect.stringContaining('typo.jsonl') });
    const changed = (await compared()).replace('datasheet.yaml', 'theirs.jsonl', 'typo.jsonl');
    expect((await changed.failure('build')).message).toContain('typo.jsonl');
  });
});

test.each([
  ['present', (folder) => folder],
  ['absent', (folder) => folder.delete('theirs.jsonl')],
  ['damaged', (folder) => folder.write({ 'theirs.jsonl': '{' })],
])('a takedown clears the project from the overlap, with the other corpus %s', async (_, change) => {
  const folder = await compared();
  await folder.ok('release', 'v1');
  await change(folder.commit()).ok('remove', 'other/gadget');
  for (const file of ['DATASHEET.md', 'datasheet.lock.json', 'releases.json'])
    expect(folder.read(file)).not.toContain('gadget');
  expect((await folder.run('diff', 'v1')).all).not.toContain('gadget');
});

test('the path may be a glob, or a folder with its own config, and our roles serve where they fit', async () => {
  const ours = [{ key: 'k1' }, { key: 'k2' }];
  const folder = dataset(ours, 'roles: { id: key }\ncompare: { old: old/*.csv, peer: peer }', {
    'old/a.csv': 'key\nk1\n',
    'old/b.csv': 'key\nk2\n',
    'peer/datasheet.yaml': 'corpus: bugs.jsonl\nroles: { id: name }',
    'peer/bugs.jsonl': [{ name: 'k2', key: 'k9' }],
  });
  expect((await folder.json('figures')).overlap).toEqual({
    old: { records: 2, share: 1, projects: null },
    peer: { records: 1, share: 0.5, projects: null },
  });
  await folder.ok('build');
  folder.write({ 'peer/bugs.jsonl': '{"name": "k2"}\n{' });
  expect(await folder.failure('build')).toMatchObject({ file: 'peer/bugs.jsonl', line: 2 });
});

test.each([
  ['corpus: "*.jsonl"', { 'theirs.jsonl': [record(9)] }, 'also part of this dataset'],
  ['', { 'theirs.jsonl': [{ repo: 'acme/widget' }] }, 'has an id, a patch, or'],
  ['', { 'theirs.jsonl/part.csv': 'id\nr1\n' }, 'is a folder with no datasheet.yaml'],
])('a comparison that would mislead is refused: %s %j', async (config, files, message) => {
  const folder = dataset(OURS, `compare: { a: theirs.jsonl }\n${config}`, files);
  expect((await folder.failure('build')).message).toContain(message);
});
