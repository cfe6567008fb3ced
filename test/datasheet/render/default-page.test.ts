import { describe, expect, test } from 'vitest';
import { parquet } from '../../support/exported.ts';
import { dataset, record } from '../../support/folder.ts';

const goldset = (id, fields) =>
  record(id, {
    fingerprint: `f${id}`,
    commit: 'a'.repeat(40),
    parent_at: '2024-03-13T10:00:00+01:00',
    granularity: 'function',
    spec_source: 'docstring',
    source_before: 'a',
    source_after: 'b',
    test_file: 'test_a.py',
    fail_to_pass: ['test_a.py::test_a'],
    ...fields,
  });
const plain = [record(1), record(2, { repo: 'b/c' })];

/** Builds, and returns the page without its tables' padding. */
async function pageOf(folder) {
  await folder.ok('build');
  return folder.read('DATASHEET.md').replace(/ +/g, ' ');
}
const page = (...args) => pageOf(dataset(...args));
const typeOf = (text, names) => new RegExp(`^\\| ${names} .*\\| ([^|]+) \\|$`, 'm').exec(text)?.[1];

describe('the size', () => {
  const SIZE = '**Size.** The corpus holds 2 records from 2 projects.';

  test('is given once, and the dates stay', async () => {
    const text = await page(plain);
    expect([text.match(/2 records/g).length, text.match(/2 projects/g).length]).toEqual([1, 1]);
    expect(text).toContain('**Dates.** The records are dated 2024-03-14');
  });

  test.each([
    ['summary is omitted', 'omit: [summary]', {}],
    ['summary is replaced', '', { 'templates/summary.hbs': 'Welcome.' }],
    ['the user places it', '', { 'answers.md': '## Uses\n\n{{> size}}\n' }],
    ['the page is replaced', '', { 'templates/datasheet.hbs': '{{> size}}' }],
  ])('comes from `size` if %s', async (_, config, files) => expect(await page(plain, config, files)).toContain(SIZE));

  test('comes from `size` in a marker', async () => {
    const folder = dataset(plain, 'embed: [README.md]', {
      'README.md': '<!-- datasheet {{> size}} -->\n<!-- /datasheet -->\n',
    });
    await folder.ok('build');
    expect(folder.read('README.md')).toContain(SIZE);
  });
});

describe('the field table', () => {
  test("joins a known schema's related fields, and gives each its type where they differ", async () => {
    const text = await page([goldset(1)]);
    expect(text).toContain('| `source_before`, `source_after` | The code with the defect, and once fixed | string |');
    expect(text).toMatch(/\| `test_file`, `fail_to_pass` \|.*\| string \/ array \|/);
  });

  test('does not join fields if one is absent or has a meaning in the config', async () => {
    const text = await page([goldset(1, { source_after: undefined })], 'fields: { test_file: Ours }');
    expect(text).toContain('| `source_before` | The code with the defect |');
    expect(text).toContain('| `test_file` | Ours |');
    expect(text).toContain('| `fail_to_pass` | The pytest node ids');
  });

  test('has no counts if every field is always filled in', async () => {
    const text = await page(plain);
    expect(text).toContain('Every field is filled in for every record.\n\n| Field | Meaning | Type |\n');
  });

  test('names two partly filled fields under it, even when bare', async () => {
    const records = [record(1, { a: 'x', b: '' }), record(2)];
    const notes = '|\n\n`a` is filled in for 1 record (50%).\n`b` is never filled in.\n';
    expect(await page(records)).toContain('Except as noted under the table');
    expect(await page(records, '', { 'answers.md': '{{> fields bare=true}}' })).toContain(notes);
  });

  test('has a column of counts for three', async () => {
    const text = await page([goldset(1, { a: 'x', b: 'x' }), goldset(2, { source_after: '' })]);
    expect(text).toContain('The last column counts');
    expect(text).toMatch(/\| `source_before`, `source_after` \|.*\| all \/ 1 \|/);
    expect(text).not.toContain('is filled in');
  });
});

describe('a field is called a date', () => {
  const DATES = '`committed_at`, `parent_at`';

  test('only if every value is one, and the figure keeps its type', async () => {
    const folder = dataset([goldset(1), goldset(2)]);
    expect(typeOf(await pageOf(folder), DATES)).toBe('date');
    expect((await folder.json('figures')).fields.find(({ value }) => value === 'parent_at').types).toEqual(['string']);
    expect(await page([goldset(1), goldset(2, { parent_at: 'unknown' })])).toContain('committed | date / string |');
  });

  test('in any form if it is the date role, but not if the date is only a part of it', async () => {
    expect(await page([{ date: 1700000000, n: 1700000000 }])).toMatch(/`date` .*\| date \(number\) \|\n.*\| number \|/);
    expect(typeOf(await page([{ date: '3 May 2018' }]), '`date`')).toBe('date');
    const config = "roles: { date: { from: tag, match: 'v(.*)' } }";
    expect(typeOf(await page([{ tag: 'v2018-05-03' }], config), '`tag`')).toBe('string');
  });

  test('if it is a Parquet timestamp, with no role', async () => {
    const files = { 'a.parquet': parquet({ seen: [new Date(1.7e12), new Date(0)], note: ['2024-03-14', 'later'] }) };
    const text = await page([], 'corpus: a.parquet', files);
    expect([typeOf(text, '`seen`'), typeOf(text, '`note`')]).toEqual(['date', 'string']);
  });

  test('when the external corpus is absent', async () => {
    const folder = dataset([goldset(1)], 'external: true');
    const text = await pageOf(folder);
    expect(typeOf(text, DATES)).toBe('date');
    expect(await pageOf(folder.delete('oracles.jsonl').delete('DATASHEET.md'))).toBe(text);
  });
});

test("only the granularities that occur, and that Goldset's schema defines, are explained", async () => {
  const explained = (text) => text.match(/(?<=^A `)\w+(?=` record holds)/gm);
  const records = ['function', 'file', 'class'].map((granularity, id) => goldset(id, { granularity, level: 'file' }));
  expect(explained(await page(records))).toEqual(['function', 'file']);
  expect(explained(await page(records.slice(1)))).toEqual(['file']);
  expect(explained(await page(records.slice(0, 1)))).toEqual(['function']);
  expect(explained(await page(records, 'roles: { granularity: level }'))).toBeNull();
  expect(explained(await page([record(1, { granularity: 'file' })]))).toBeNull();
});
