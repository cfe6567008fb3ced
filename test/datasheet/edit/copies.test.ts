import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataset, Folder } from '../../support/folder.ts';

const ON = 'promises: { appendOnly: true }\n';
const twin = { repo: 'shy/one', license: 'MIT', text: 'By jo@corp.io' };
const other = { repo: 'acme/widget', license: 'MIT', text: 'Other' };
const counts = (folder) => folder.read('DATASHEET.md').match(/(?<=^- .*\()\d+(?= records?\)$)/gm);

test('identical records can be corrected, redacted, withheld, restored and removed before one commit', async () => {
  const sets = 'sets: { lite: { corpus: lite.jsonl, subset: true } }\n';
  const folder = dataset([twin, twin, twin, other], ON + sets, { 'lite.jsonl': [twin, other] }).commit();
  await folder.write({ 'oracles.jsonl': [twin, twin, other] }).ok('erratum', 'A repeat.');
  await folder.ok('withhold', '--project', 'shy');
  await folder.ok('withhold', '--restore');
  await folder.ok('redact', 'jo@corp.io');
  expect((await folder.json('remove', 'shy')).codes).toEqual([]);
  expect(counts(folder)).toEqual(['1', '2', '2']);
});

test('records can be withheld in the commit that moves the dataset', async () => {
  const top = new Folder();
  top.sub('old', dataset([twin, twin, other], ON).contents());
  renameSync(top.commit().path('old'), top.path('new'));
  await top.sub('new').ok('withhold', '--project', 'shy');
  expect(counts(top.sub('new'))).toEqual(['2']);
});
