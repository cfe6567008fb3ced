import { describe, expect, test } from 'vitest';
import { figures } from '../../../src/index.ts';
import { caveatLine, verdictLine } from '../../support/evidence.ts';
import { dataset, record } from '../../support/folder.ts';

const RECORDS = [
  record(1, { committed_at: '2022-12-31T23:59:59Z', size: 1 }),
  record(2, { committed_at: '2023-01-01T00:00:00Z', size: 2, license: 'ISC' }),
  record(3, { committed_at: '2023-02-28T23:00:00Z', size: 3, repo: 'other/gadget' }),
  record(4, { committed_at: '2025-03-01T00:00:00Z', size: 4 }),
  record(5, { committed_at: null, size: 5 }),
];
const idsBehind = async (folder, ...args) => (await folder.json('explain', ...args)).records.map(({ id }) => id).join();

describe('dates', () => {
  test.each([
    [['--since', '2023-01-01'], 'r2,r3,r4'],
    [['--until', '2023-01-01'], 'r1,r2'],
    [['--since', '2023-02-28', '--until', '2023-02-28'], 'r3'],
    [['--since', '2023', '--until', '2023'], 'r2,r3'],
    [['--until', '2023-2'], 'r1,r2,r3'],
    [['--since', '1 March 2025'], 'r4'],
    [['--since', '2030-01-01'], ''],
  ])('%j', async (flags, ids) => {
    const folder = dataset(RECORDS);
    expect(await idsBehind(folder, 'records', ...flags)).toBe(ids);
    expect((await folder.json('figures', ...flags)).records).toBe(ids.split(',').filter(Boolean).length);
  });

  test('the records that have none are noted', async () => {
    expect((await dataset(RECORDS).ok('figures', '--since', '2023')).stderr).toContain('1 record has no date');
  });

  test.each([
    [['--since', 'soon'], 'is not a date'],
    [['--since', '2023-02-30'], 'is not a date'],
    [['--until', '01/02/2024'], 'its day or its month first'],
    [['--since', '2024', '--until', '2023'], 'is after'],
    [['--where', '"large_change" in flags'], 'Did you mean "large-change"?'],
    [['--where', 'size > 1'], 'write record.size'],
    [['--where', 'record.size >'], '`--where` cannot be used'],
  ])('%j is refused', async (flags, message) => {
    expect(await dataset(RECORDS).failure('figures', ...flags)).toMatchObject({
      code: 'bad-usage',
      message: expect.stringContaining(message),
    });
  });

  test('a corpus without any cannot be cut', async () => {
    expect((await dataset([{ id: 'a' }]).failure('figures', '--since', '2020')).message).toContain('roles.date');
  });
});

test('every figure is that of a corpus of only the matching records, at the same snapshot', async () => {
  const custom = 'custom: { size: { stats: record.size }, half: { value: records / 2 } }\n';
  const where = 'record.size <= 3';
  const alone = await dataset(RECORDS.slice(0, 3), `${custom}dataset: { snapshot: 2025-03-01 }`).json('figures');
  const folder = dataset(RECORDS, custom);
  expect(await folder.json('figures', '--where', where)).toEqual(alone);
  expect((await figures({ cwd: folder.root, where })).custom).toEqual(alone.custom);
  expect(folder.list()).toEqual(['datasheet.yaml', 'oracles.jsonl']);
});

test('splits, sets and subsets of ids are filtered too, and releases are left out', async () => {
  const folder = dataset(
    [],
    `corpus: { a: a.jsonl, b: b.jsonl }
sets: { hard: { corpus: hard.csv, subset: true }, old: { corpus: old.jsonl } }`,
    {
      'a.jsonl': RECORDS.slice(0, 2),
      'b.jsonl': RECORDS.slice(2),
      'hard.csv': 'id\nr1\nr4\n',
      'old.jsonl': [record(9)],
    },
  );
  await folder.ok('release', 'v1');
  const flags = ['--where', 'record.size > 1', '--where', 'record.size < 5'];
  expect(await folder.json('figures', ...flags)).toMatchObject({
    records: 3,
    splits: { a: { records: 1 }, b: { records: 2 } },
    sets: { hard: { records: 1 }, old: { records: 0 } },
  });
  expect((await folder.json('figures', ...flags)).releases).toEqual({});
  expect(await idsBehind(folder, 'sets.hard.records', ...flags)).toBe('r4');
});

test('an expression reads the flags and the verdict, unless the record has changed since', async () => {
  const [first, second, third] = RECORDS;
  const folder = dataset(RECORDS, `custom: { large: { count: '"large-change" in flags' } }`, {
    'caveats.jsonl': [caveatLine(first, ['large-change']), caveatLine({ ...second, size: 9 }, ['large-change'])],
    'verdicts.jsonl': [verdictLine(first, 'FAIL'), verdictLine(third, 'PASS')],
  });
  expect(await idsBehind(folder, 'records', '--where', '"large-change" in flags')).toBe('r1');
  expect(await idsBehind(folder, 'records', '--where', 'verdict == "PASS" && size(flags) == 0')).toBe('r3');
  expect(await idsBehind(folder, 'records', '--where', 'verdict == null')).toBe('r2,r4,r5');
  expect((await folder.json('figures')).custom.large.records).toBe(1);
  expect((await folder.ok('figures', '--where', 'flags == []')).stderr).toContain('4 records are not audited');
});
