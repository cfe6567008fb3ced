import { renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../../support/folder.ts';

const ON = 'promises: { appendOnly: true }\n';
const records = [record(1), record(2, { repo: 'shy/one' }), record(3)];
const twin = { repo: 'acme/widget', license: 'MIT', text: 'same' };
const codes = async (folder, ...flags) => (await folder.json('build', ...flags)).codes;

describe('copies', () => {
  test('each needs its own erratum', async () => {
    const folder = dataset([twin, twin, twin], ON).commit();
    expect(await codes(folder.write({ 'oracles.jsonl': [twin, twin] }))).toEqual(['not-append-only']);
    await folder.ok('erratum', 'A repeat.');
    expect(await codes(folder.write({ 'oracles.jsonl': [twin] }))).toEqual(['not-append-only']);
  });

  test('a record that a set gains stands for one of them', async () => {
    const moved = { ...twin, why: 'flaky' };
    const folder = dataset([twin, twin, twin], `${ON}sets: { old: { corpus: old.jsonl } }`, { 'old.jsonl': [moved] });
    folder.commit().write({ 'oracles.jsonl': [twin], 'old.jsonl': [moved, moved] });
    expect(await codes(folder)).toEqual(['not-append-only']);
    expect(await codes(folder.write({ 'old.jsonl': [moved, moved, moved] }))).toEqual([]);
  });
});

test('a subset loses a line only along with its record', async () => {
  const ids = [{ id: 'r1' }, { id: 'r2' }];
  const folder = dataset(records, `${ON}sets: { lite: { corpus: lite.jsonl, subset: true } }`, { 'lite.jsonl': ids });
  folder.commit().write({ 'lite.jsonl': ids.slice(1) });
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'not-append-only', file: 'lite.jsonl' }]);
  expect((await folder.write({ 'lite.jsonl': ids }).json('withhold', '--project', 'shy')).codes).toEqual([]);
});

describe('the base', () => {
  test('is found in the folder that the dataset left, under the name that the corpus had', async () => {
    const top = new Folder();
    top.sub('a', dataset([record(8), record(9)], ON).contents());
    top.sub('b', dataset(records, ON).contents());
    top.commit().delete('a');
    renameSync(top.path('b'), top.path('data'));
    const folder = top.sub('data', { 'all.jsonl': records.slice(1) }).delete('oracles.jsonl');
    expect((await folder.replace('datasheet.yaml', /$/, 'corpus: all.jsonl').json('build')).findings).toMatchObject([
      { code: 'not-append-only', message: expect.stringContaining('"r1"') },
    ]);
    expect(await codes(folder.write({ 'all.jsonl': records }))).toEqual([]);
  });

  test('is found by the hook too, which does not take a move for a takedown', async () => {
    const top = new Folder();
    await top.sub('old', dataset(records, `${ON}removed: [gone]`).contents()).ok('build');
    renameSync(top.commit().path('old'), top.path('data'));
    top.sub('data', { 'oracles.jsonl': records.slice(1) }).git('add', '-A', ':/');
    expect(await top.sub('data').json('check', '--staged')).toMatchObject({
      exit: 1,
      codes: expect.arrayContaining(['not-append-only']),
    });
  });

  test('is said to be missing before the first commit, and for a new dataset beside another', async () => {
    const top = dataset(records, ON);
    top.git('init', '-q');
    expect(await codes(top)).toEqual(['append-only-unchecked']);
    const added = top.commit().sub('more', dataset(records.slice(1), ON).contents());
    expect(await codes(added)).toEqual(['append-only-unchecked']);
  });
});

describe('a published erratum', () => {
  const published =
    '- { date: 2025-01-02, text: "Tests of shy/one did not run, says jo@corp.io.", records: 84 }\n' +
    '- { text: Two specs leaked., changes: [{ before: a }, { before: b }] }\n';

  test('cannot be deleted or weakened', async () => {
    const folder = dataset(records, ON, { 'errata.yaml': published }).commit();
    for (const [from, to] of [
      [/.*\n/, ''],
      ['not ', ''],
      ['shy/one', '(removed)'],
      ['84', '8'],
      ['2025', '2024'],
      ['before: b', 'before: c'],
    ]) {
      const { findings } = await folder.write({ 'errata.yaml': published.replace(from, to) }).json('build');
      expect(findings, String(from)).toMatchObject([{ code: 'not-append-only', file: 'errata.yaml' }]);
    }
  });

  test('may lose a name that was taken down and an address, but no other word', async () => {
    const folder = dataset(records, ON, { 'errata.yaml': published }).commit();
    await folder.ok('remove', 'shy/one');
    expect(await codes(folder.replace('errata.yaml', 'jo@corp.io', '[redacted]'))).toEqual([]);
    expect(await codes(folder.replace('errata.yaml', 'did not', '(removed)'))).toEqual(['not-append-only']);
  });
});
