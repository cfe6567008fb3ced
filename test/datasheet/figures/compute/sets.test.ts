import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../../support/folder.ts';

const CORPUS = [record(1, { spec: 'Adds.' }), record(2, { spec: 'Sorts.', committed_at: '2025-06-01' })];
const withSet = (rows, config = '', subset = false) =>
  dataset(CORPUS, `sets: { more: { corpus: more.jsonl, subset: ${subset} } }\n${config}`, {
    'more.jsonl': rows,
    'private.jsonl': [record(9, { repo: 'secret/project' })],
  });

describe.each([false, true])('in a set with subset: %s', (subset) => {
  test.each([
    ['author-metadata', 'promises: { noAuthorMetadata: true }', { author_email: 'x' }],
    ['doctest-in-spec', 'promises: { noDoctests: true }', { spec: '>>> f()' }],
    ['held-out-overlap', 'promises: { heldOut: private.jsonl }', { repo: 'secret/project' }],
    ['license-not-allowed', '', { license: 'GPL-3.0-only' }],
  ])('a record gets %s', async (code, config, fields) => {
    const { findings } = await withSet([record(subset ? 1 : 3, fields)], config, subset).json('build');
    expect(findings).toMatchObject([{ code, file: 'more.jsonl', line: 1 }]);
  });
});

test('a separate set may not repeat an id of the corpus', async () => {
  expect((await withSet([record(2)]).json('build')).codes).toEqual(['duplicate']);
});

test('a record that joins a set while the held-out file is away is unchecked', async () => {
  const folder = withSet([record(3)], 'promises: { heldOut: private.jsonl }');
  await folder.ok('build');
  await folder.delete('private.jsonl').ok('check', '--strict');
  expect((await folder.write({ 'more.jsonl': [3, 4, 5].map((id) => record(id)) }).json('build')).codes).toEqual([
    'held-out-unchecked',
  ]);
  expect(folder.read('DATASHEET.md')).toContain('2 records have been added since');
});

test('a held-out file that shares no role with the corpus is refused', async () => {
  const folder = withSet([record(3)], 'promises: { heldOut: private.jsonl }');
  folder.write({ 'private.jsonl': [{ fingerprint: 'abc' }] });
  expect((await folder.failure('build')).message).toContain('The held-out file has no project');
});

test('a set that names no project still may not name a licence outside the list', async () => {
  expect((await withSet([{ id: 'x', license: 'GPL-3.0-only' }]).json('build')).codes).toEqual(['license-not-allowed']);
});

test('the documents name a set whose licences are not reviewed, also without the external corpus', async () => {
  const folder = withSet([{ id: 'x', repo: 'other/project' }], 'external: true');
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('A record outside the set more is accepted only if');
  expect(folder.read('ATTRIBUTION.md')).toContain('does not cover the set more');
  await folder.delete('oracles.jsonl').ok('check', '--strict');
});

test('the datasheet reports the email addresses of a set', async () => {
  const folder = withSet([record(3, { spec: 'Ask jane@corp.io.' })]);
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toMatch(
    /No record of the corpus contains one\.\sIn the set more, 1 record contains an email/,
  );
});

test.each([{ isPlain: true }, { threads: 1 }])(
  "a subset has the corpus's columns and its own, with %j",
  async (options) => {
    const custom = `custom: { recent: { count: role.date > "2025" }, hard: { count: has(record.hard) }, specs: { values: record.spec } }`;
    const folder = withSet([{ id: 'r2', hard: true }], custom, true);
    folder.countOptions = options;
    expect((await folder.json('figures')).sets.more).toMatchObject({
      records: 1,
      projects: 1,
      dates: { first: '2025-06-01' },
      custom: { recent: { records: 1 }, hard: { records: 1 }, specs: ['Sorts.'] },
    });
  },
);
