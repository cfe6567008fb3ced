import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';
import { measured, plainly } from '../../support/measured.ts';

const LISTS = [['Go', 'C'], ['c', 'C', ' Rust '], 'Go', ['Go', null], [''], ['NA'], [], null];
const records = LISTS.map((language, id) => record(id, { language }));

test('a record counts once under each language of its list, by either path', async () => {
  const folder = dataset(records);
  expect((await folder.json('figures')).byLanguage).toEqual([
    { value: 'Go', records: 3, share: 3 / 8 },
    { value: 'C', records: 2, share: 2 / 8 },
    { value: 'Rust', records: 1, share: 1 / 8 },
  ]);
  expect((await folder.json('explain', 'byLanguage.C')).records.map(({ id }) => id)).toEqual(['r0', 'r1']);
  for (const corpus of [folder, dataset(records.toReversed())])
    expect(await measured(corpus)).toEqual(await plainly(corpus));
});

test('the table counts records, not mentions, in its last rows', async () => {
  const folder = dataset(records, '', { 'answers.md': '## Composition\n\n{{table byLanguage total=true}}\n' });
  await folder.ok('build');
  const page = folder.read('DATASHEET.md');
  expect(page).toContain('A record that names several counts under each');
  expect(page).toMatch(/Not stated +\| +4 \| +50/);
  expect(page).toMatch(/Total +\| +4 \| +50/);
});

test("a split's table and a release's count records too", async () => {
  const folder = dataset(records, 'corpus: { test: oracles.jsonl }');
  await folder.ok('build');
  await folder.ok('release', 'v1');
  const tables = ['splits.test', 'releases.v1'].map((part) => `{{table ${part}.byLanguage rest="None"}}`);
  await folder.write({ 'answers.md': tables.join('\n\n') }).ok('build');
  expect(folder.read('DATASHEET.md').match(/None +\| +4 \| +50/g)).toHaveLength(2);
});

test('splits that share one language of a list are not disjoint', async () => {
  const config = 'corpus: { test: oracles.jsonl, dev: dev.jsonl }\npromises: { disjointSplits: language }\n';
  const folder = dataset([record(1, { language: ['Go', 'C'] })], config, {
    'dev.jsonl': [record(2, { language: 'C' })],
  });
  expect((await folder.json('build')).codes).toEqual(['split-overlap']);
});

test('a custom figure by `role.language` has the rows of `byLanguage`', async () => {
  const listed = [['Go', 'C'], 'Go', null].map((language, id) => record(id, { language }));
  const { custom, byLanguage } = await dataset(listed, 'custom: { kinds: { by: role.language } }').json('figures');
  expect([byLanguage.length, custom.kinds]).toEqual([2, byLanguage]);
});
