import { describe, expect, test } from 'vitest';
import { parseRecord } from '../../../src/dataset/corpus/json/record.ts';
import { dataset, record } from '../../support/folder.ts';

const withFigure = (records, figure, config = '') =>
  dataset(records, `${config}custom: ${JSON.stringify({ x: figure })}\n`);
const figureOf = async (...args) => JSON.parse((await withFigure(...args).ok('figures', '--json')).stdout).custom.x;

describe('dates', () => {
  const records = ['2024-12-31', '2025-03-31', '2025-04-01', '2025-12-01'].map((day, index) =>
    record(index, { committed_at: `${day}T10:00:00Z`, due: '2025-4-1' }),
  );

  test.each([
    ['role.date > "2025-3-31"', 2],
    ['"March 31, 2025" >= role.date', 2],
    ['role.date == "2025/4/1"', 1],
    ['role.date in ["2025-4-1", "2025-12-01"]', 2],
    ['role.date >= "2025-4"', 2],
    ['role.date > "2025"', 3],
    ['role.date < record.due', 2],
    ['record.committed_at >= "2025-4-1"', 2],
    ['record.due < "2025-12-01"', 4],
    ['role.date.startsWith("2025-0")', 2],
  ])('%s compares dates', async (count, expected) => {
    expect((await figureOf(records, { count })).records).toBe(expected);
  });

  test('a figure that is a date is compared as one', async () => {
    expect(await figureOf(records, { value: 'dates.last > "2025-3-31"' })).toBe(true);
  });

  test('`dates.order` settles a date that could be read in two ways', async () => {
    const figure = await figureOf(records, { count: 'role.date < "01/04/2025"' }, 'dates: { order: dmy }\n');
    expect(figure.records).toBe(2);
  });

  test.each([
    'role.date > "01/04/2025"',
    'role.date > "2025-02-30"',
    'role.date == "2025"',
    'role.date.startsWith("2025-3")',
  ])('%s is refused', async (count) => {
    expect(await withFigure(records, { count }).failure('figures')).toMatchObject({
      code: 'bad-config',
      message: expect.stringContaining('"2025-03-31"'),
    });
  });
});

describe('role.tests', () => {
  const records = [['a', 'b'], '["a", "b[1]", "c"]', `['a', "it's"]`, 'a\nb\nc\nd', [], '[]', '[tag] one'].map(
    (tests, index) => record(index, { FAIL_TO_PASS: tests }),
  );

  test('is a list, however it is stored', async () => {
    expect(await figureOf(records, { stats: 'size(role.tests)' })).toMatchObject({ min: 0, max: 4, total: 12 });
    expect(await figureOf(records, { values: 'role.tests' })).toEqual([
      '[tag] one',
      'a',
      'b',
      'b[1]',
      'c',
      'd',
      "it's",
    ]);
  });

  test('can still be searched as text', async () => {
    expect((await figureOf(records, { count: 'role.tests.contains("[1")' })).records).toBe(1);
  });
});

describe.each(['constructor', '__proto__', 'toString'])('the name %s', (name) => {
  test('works as a field, a nested field, a value and a key of a map', async () => {
    const custom = {
      ids: { distinct: 'record.id' },
      rows: { by: `record["${name}"]` },
      inner: { stats: `record.list.map(item, item["${name}"])` },
      mapped: { values: `{"${name}": "found"}[record["${name}"]]` },
      row: { value: `custom.rows["${name}"].records` },
    };
    const records = [1, 2].map((id) => record(id, { [name]: name, list: [{ [name]: id }] }));
    const figures = await dataset(records, `custom: ${JSON.stringify(custom)}\n`).json('figures');
    expect(figures.custom).toMatchObject({
      ids: 2,
      rows: [{ value: name }],
      inner: { total: 3 },
      mapped: ['found'],
      row: 2,
    });
  });

  test('is kept beside an integer that a double cannot hold', () => {
    const fields = parseRecord(`{"id": 12345678901234567891, "${name}": "a"}`, { file: 'a.jsonl', line: 1 });
    expect(Object.entries(fields)).toEqual([
      ['id', 12345678901234567891n],
      [name, 'a'],
    ]);
  });
});

test('`distinct` tells long texts apart', async () => {
  const records = ['a', 'b', 'a '].map((end, index) => record(index, { text: 'x'.repeat(100) + end }));
  expect(await figureOf(records, { distinct: 'record.text' })).toBe(2);
});

test('a field named __proto__ can be given a meaning, and a figure of that name is refused', async () => {
  const records = [record(1, { ['__proto__']: 'a' })];
  const folder = dataset(records, 'fields: { __proto__: The parent }\n');
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toMatch(/`__proto__` .*The parent/);
  expect(await dataset(records, 'custom: { __proto__: { count: true } }\n').failure('figures')).toMatchObject({
    code: 'bad-config',
    line: 3,
  });
});
