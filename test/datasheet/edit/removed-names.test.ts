import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameFinder } from '../../../src/datasheet/edit/name-spellings.ts';
import { dataset, Folder, record } from '../../support/folder.ts';

const find = nameFinder(['shy-owner/spark'], ['shy-owner/spark-ui', 'shy-owner/ember', 'other/spark']);

test.each([
  'shy-owner__spark_CVE-2018-9159_2.7.1',
  '7,shy-owner,spark,2.7.1',
  '| Shy-Owner | Spark |',
  'shy-owner\\_\\_spark',
  '?q=repo%3Ashy-owner%2Fspark',
  '"first\\nshy-owner\\/spark"',
  'eval.x86_64.shy_owner_1776_spark-12',
  '{\n  "name": "spark",\n  "owner": "shy-owner"\n}',
  'class ShyOwnerSpark:',
  'Spark, by shy-owner',
])('%j mentions the project', (text) => expect(find(text)).not.toBe(-1));

test.each(['shy-owner__spark-ui-12', 'shy-owner/ember and other/spark', 'shy-owner/sparkle', 'a spark'])(
  '%j does not',
  (text) => expect(find(text)).toBe(-1),
);

test('a name is found whichever of its words is the longest, and whatever joins them', () => {
  const word = fc.constantFrom('a', 'Kit', 'élan', '40', 'widget');
  const words = fc.array(word, { minLength: 1, maxLength: 3 });
  const joiners = fc.array(fc.constantFrom('', '-', '__', '%2F', '\\n'), { minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(fc.array(words, { minLength: 1, maxLength: 2 }), joiners, (parts, between) => {
      const name = parts.map((part) => part.join('-')).join('/');
      const spelt = parts.flat().map((each, index) => (index > 0 ? between[index] : '') + each.toUpperCase());
      expect(nameFinder(['other/name', name], [])(`see%20${spelt.join('')}&amp;`)).not.toBe(-1);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a takedown lists every file of the repository that has the name, in its text or its path', async () => {
  const top = new Folder({
    'notes.md': 'One\n\nshy,spark\n',
    'set/advisory/shy__spark_1.json': '{}',
    'set/old.csv.gz': gzipSync('id\nshy__spark_1\n'),
    'set/shy/spark/deleted.txt': '',
  });
  const folder = top.sub('set', dataset([record(1), record(2, { repo: 'shy/spark' })]).contents());
  top.commit().delete('set/shy');
  expect((await folder.json('remove', 'shy/spark')).mentions).toEqual([
    { file: '../notes.md', line: 3 },
    { file: 'old.csv.gz', line: 2 },
    { file: 'advisory/shy__spark_1.json' },
  ]);
});

test('a takedown clears what can only be the project, and lists a word that may be something else', async () => {
  const records = [
    record(1, { id: '3.8', repo: 'python/cpython', language: 'python' }),
    record(2, { id: 'python-2', language: 'python' }),
  ];
  const config =
    'promises: { appendOnly: true }\ncustom: { kinds: { by: record.language } }\ncorpus: { python: oracles.jsonl }';
  const folder = dataset(records, config);
  await folder.ok('release', 'v1');
  await folder.commit().replace('oracles.jsonl', /MIT/g, 'ISC');
  await folder.ok(
    'erratum',
    'Python 3.8 and the Python/C API broke python/cpython (https://github.com/python/peps/pull/1).',
  );
  const { exit, mentions } = await folder.commit().json('remove', 'python');

  expect(folder.read('errata.yaml')).toMatch(
    /Python 3\.8 and the Python\/C API broke \(removed\) \(\(removed\)\)\..*id: python-2/,
  );
  expect([exit, mentions]).toEqual([0, expect.arrayContaining([{ file: 'errata.yaml', line: 3 }])]);
  expect(folder.read('releases.json')).not.toContain('cpython');
  expect(JSON.parse(folder.read('releases.json')).releases.v1).toMatchObject({
    bySplit: { python: { records: 2 } },
    custom: { kinds: { python: { records: 2 } } },
  });
});

test('a project with a one-word name leaves the releases, and the maintainer may take it out of an erratum', async () => {
  const errata = '- text: Math had wrong dates, as had shy, spark.\n';
  const folder = dataset(
    [record(1), record(2, { repo: 'Math' }), record(3, { repo: 'shy/spark' })],
    'promises: { appendOnly: true }',
    { 'errata.yaml': errata },
  );
  await folder.ok('release', 'v1');
  await folder.commit().ok('remove', 'math');
  await folder.ok('remove', 'shy/spark');
  expect([folder.read('errata.yaml').startsWith(errata), /math|spark/i.test(folder.read('releases.json'))]).toEqual([
    true,
    false,
  ]);
  await folder.replace('errata.yaml', /Math|shy, spark/g, '(removed)').ok('build');
  expect((await folder.replace('errata.yaml', 'wrong', '(removed)').json('build')).codes).toContain('not-append-only');
});
