import { expect, test } from 'vitest';
import { valueDigest } from '../../../src/dataset/records/record-digest.ts';
import { dataset, record } from '../../support/folder.ts';

const RECORDS = [1, 2, 3, 4, 5, 6].map((id) =>
  record(id, {
    repo: id % 2 ? 'acme/widget' : 'other/gadget',
    committed_at: `${2018 + id}-06-01T00:00:00Z`,
    diff: 'x',
  }),
);
const GRADES = ['skipped', 'resolved', 'skipped', 'empty', 'skipped', 'error'];
const REPORT = {
  resolved_ids: ['r2'],
  unresolved_ids: [],
  empty_patch_ids: ['r4'],
  error_ids: ['r6'],
  skipped_ids: ['r1', 'r3', 'r5'],
  incomplete_ids: [],
  format: 1,
  results: RECORDS.map((each, index) => ({ id: each.id, grade: GRADES[index], digest: valueDigest(each) })),
};
const withReport = (changes = {}, records = RECORDS, config = '') =>
  dataset(records, config, { 'report.json': JSON.stringify({ ...REPORT, ...changes }, null, 2) });
const counts = ({ rows }) => rows.map(({ solved, records, skipped }) => `${solved}/${records} +${skipped}`);

test('skipped records are left out of every row, and the output says so', async () => {
  const args = ['score', 'report.json', '--since', '2022', '--by', 'project'];
  const result = await withReport().json(...args);
  expect(result).toMatchObject({ skipped: 3, withoutResult: 0 });
  expect([result, ...result.by].map(counts)).toEqual([
    ['1/3 +3', '0/2 +1'],
    ['0/0 +3', '0/0 +1'],
    ['1/3 +0', '0/2 +0'],
  ]);
  const { stdout } = await withReport().ok(...args);
  expect(stdout).toMatch(/Skipped\n.*acme\/widget +0 +0 +— +— +3\n/s);
  expect(stdout).toContain(
    '3 records were skipped in grading, and are left out of every rate.\nEvery other record has',
  );
  expect(stdout).toMatch(/solved 0 of the 2 records .*\. This leaves out 1 more record that could not be graded\./);
});

test('`skipped_ids` counts in any report, and before its other lists', async () => {
  const folder = withReport({ format: undefined, results: undefined, unresolved_ids: ['r1'] });
  expect(counts(await folder.json('score', 'report.json'))).toEqual(['1/3 +3']);
});

test('a record that was added since has no result', async () => {
  const result = await withReport({}, [...RECORDS, record(7)]).json('score', 'report.json');
  expect([counts(result), result.withoutResult]).toEqual([['1/4 +3'], 1]);
});

test('the records of a takedown are not counted, and not named', async () => {
  const folder = withReport();
  await folder.ok('remove', 'acme');
  const { all } = await folder.ok('score', 'report.json');
  expect(all).toMatch(/solved 1 of the 3 records/);
  expect(all).not.toMatch(/r[135]|skipped/);
});

const edited = RECORDS.map((each, index) => (index < 2 ? { ...each, diff: 'y' } : each));

test.each([
  ['some records have changed', [{}, edited], '2 records have changed since this report was made: "r1" and "r2". Run'],
  ['the patch role is set since', [{}, RECORDS, 'roles: { patch: diff }\n'], '6 records have changed'],
  ['a record is gone', [{}, RECORDS.slice(1)], 'The corpus has no record "r1"'],
  ['all are skipped', [{ resolved_ids: [], empty_patch_ids: [], error_ids: [] }], 'Every answer in this report was'],
  ['its format is newer', [{ format: 2, results: {} }], 'A newer corpus-datasheet wrote this file (format 2'],
  ['its results lack digests', [{ results: [{ id: 'r1' }] }], '`results` are damaged'],
])('a report is refused if %s, whatever the filter', async (_, setup, message) => {
  const failure = await withReport(...setup).failure('score', 'report.json', '--where', 'role.id == "r6"');
  expect(failure).toMatchObject({ file: 'report.json', message: expect.stringContaining(message) });
});
