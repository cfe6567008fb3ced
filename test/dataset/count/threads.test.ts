import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, dataset, jsonLines } from '../../support/folder.ts';
import { bulk, measured, plainly } from '../../support/measured.ts';

const THREADS = { threads: 2 };
const RECORDS = bulk(9000);

async function expectAgreement(folder) {
  const plain = await plainly(folder);
  expect(await measured(folder, THREADS)).toEqual(plain);
  return plain;
}

describe('threads that share one file', () => {
  test('give the plain result, with duplicates that are blocks apart', async () => {
    const { figures, findings } = await expectAgreement(dataset([...RECORDS, RECORDS[3], RECORDS[5000]]));
    expect(figures).toMatchObject({ records: 9002, duplicates: 2 });
    expect(findings[0].message).toContain('line 4 and line 9001');
    expect(findings.filter(({ code }) => code === 'license-header')).toHaveLength(23);
  });

  test('run custom figures and promises', async () => {
    const config = `custom: { kinds: { by: record.granularity, custom: { size: { stats: size(record.source_before) } } } }
promises: { noAuthorMetadata: true, heldOut: private.jsonl }`;
    const records = RECORDS.with(7000, { ...RECORDS[7000], author: 'A' });
    const { findings } = await expectAgreement(
      dataset(records, config, { 'private.jsonl': [{ fingerprint: 'f4000' }] }),
    );
    expect(findings.slice(0, 2)).toMatchObject([
      { code: 'author-metadata', line: 7001 },
      { code: 'held-out-overlap', line: 4001 },
    ]);
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['blank lines and no last line end', (text) => `\uFEFF${text.replaceAll('\n', '\n\n').trim()}`],
  ])('number the lines of a file with %s', async (_, saved) => {
    const { figures } = await expectAgreement(dataset(saved(jsonLines([...RECORDS, RECORDS[4321]]))));
    expect(figures.duplicates).toBe(1);
  });

  test('go on from the cache, with a thread to hash', async () => {
    const folder = dataset(RECORDS);
    await measured(folder, { ...THREADS, cache: true });
    for (const change of [
      () => folder.append(...bulk(3000, 8999)),
      () => folder.replace('oracles.jsonl', '"r8000"', '"r8001"'),
    ]) {
      change();
      expect(await measured(folder, { ...THREADS, cache: true })).toEqual(await plainly(folder));
    }
  });

  test('read a compressed file', async () => {
    const folder = dataset([], 'corpus: all.jsonl.gz', { 'all.jsonl.gz': gzipSync(jsonLines(RECORDS)) });
    expect((await expectAgreement(folder)).figures.records).toBe(9000);
  });

  test.each([
    ['broken JSON', '{"id": "x",}', /comma/],
    ['a bad date', '{"repo": "a/b", "date": "soon"}', /cannot be read/],
    ['a role that is an object', `{"repo": {"name": "${'a'.repeat(600)}"}}`, /"repo.name"/],
  ])('report %s at the first line that has it', async (_, bad, message) => {
    const lines = jsonLines(RECORDS).split('\n');
    for (const index of [8999, 6100, 2500]) {
      lines[index] = bad;
      const { error } = await measured(dataset(lines.join('\n')), THREADS);
      expect(error).toMatchObject({ code: 'bad-input', line: index + 1, message: expect.stringMatching(message) });
    }
  });

  test('settle the order of day and month from a late record', async () => {
    const records = RECORDS.map((each, index) => ({
      ...each,
      committed_at: index < 8999 ? '03/04/2020' : '13/04/2020',
    }));
    expect((await expectAgreement(dataset(records))).figures.dates.first).toBe('2020-04-03');
  });
});

describe('threads that take whole files', () => {
  const CONFIG = `corpus: { train: 'train/*', test: test.csv }
sets: { easy: { corpus: easy.jsonl, subset: true } }
promises: { disjointSplits: id }`;
  const shards = () =>
    dataset([], CONFIG, {
      'train/0.jsonl': bulk(300),
      'train/1.json': JSON.stringify(bulk(300, 300)),
      'train/2.jsonl.gz': gzipSync(jsonLines(bulk(300, 599))),
      'train/3.jsonl': bulk(300, 900),
      'test.csv': 'id,repo,license\nr5,a/b,MIT\nt1,a/b,MIT\n',
      'easy.jsonl': [{ id: 'r1' }, { id: 'nowhere' }],
    });

  test('give the plain result for any format, split and set', async () => {
    const { figures, findings } = await expectAgreement(shards());
    expect(figures).toMatchObject({ records: 1202, duplicates: 2, splits: { train: { duplicates: 1 } } });
    expect(findings.map(({ code }) => code)).toEqual(expect.arrayContaining(['not-in-corpus', 'split-overlap']));
  });

  test('report the first file that is damaged', async () => {
    const folder = shards().replace('train/3.jsonl', '"r900"', 'r900').replace('train/0.jsonl', '"r299"', 'r299');
    expect((await expectAgreement(folder)).error).toMatchObject({ file: 'train/0.jsonl', line: 300 });
  });
});

test('the built command gives the plain documents for a corpus that is large enough for threads', async () => {
  const folder = dataset(bulk(36_000));
  await execa('node', [BIN, 'build', '--no-cache'], { cwd: folder.root });
  folder.countOptions = { isPlain: true };
  expect((await folder.ok('check')).stdout).toContain('36,000 records');
});
