import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatCompact } from '../../../src/datasheet/figures/format-numbers.ts';
import { fromWords, toWords } from '../../../src/datasheet/render/typed-numbers/number-words.ts';
import { dataset, Folder, NO_TEXTS, record } from '../../support/folder.ts';

const records = [
  record(1, { n: 1, cell: '10', tags: ['a', 'b', 'a'], ok: 'True' }),
  record(2, { n: 2.5, cell: '9', tags: ['a'], ok: 'false' }),
  record(3, { n: 4, cell: '', tags: [], ok: 'false', repo: 'b/y', more: 'team@widget-host.org' }),
];
const configured = (entry) => dataset(records, `custom:\n  it: ${entry}\n  all: { stats: record.n }\n`);

describe('a custom figure', () => {
  test.each([
    ['{ count: record.n > 1 }', { records: 2, share: 2 / 3 }],
    ['{ count: record.ok }', { records: 1, share: 1 / 3 }],
    ['{ count: record.ok == true }', { records: 1, share: 1 / 3 }],
    ['{ count: "!record.ok && record.n > 3 || record.ok" }', { records: 2, share: 2 / 3 }],
    [
      "{ count: true, where: \"role.project == 'b/y' && file == 'oracles.jsonl' && split == null\" }",
      { records: 1, share: 1 / 3 },
    ],
    ['{ count: "record.cell == 10 || record.cell == \'9.0\'" }', { records: 1, share: 1 / 3 }],
    [
      '{ stats: record.n + 1 }',
      { min: 2, median: 3.5, mean: 3.5, max: 5, total: 10.5, p25: 2.75, p75: 4.25, p90: 4.7, p99: 4.97 },
    ],
    [
      '{ stats: record.cell }',
      { min: 9, median: 9.5, mean: 9.5, max: 10, total: 19, p25: 9.25, p75: 9.75, p90: 9.9, p99: 9.99 },
    ],
    [
      '{ stats: record.cell + record.cell / 2, where: record.cell != "" }',
      expect.objectContaining({ min: 13.5, max: 15 }),
    ],
    [
      '{ stats: size(record.tags), where: false }',
      { min: null, median: null, mean: null, max: null, total: 0, p25: null, p75: null, p90: null, p99: null },
    ],
    ['{ distinct: record.tags }', 2],
    ['{ values: record.cell }', ['9', '10']],
    ['{ values: record.id + "-" + record.cell }', ['r1-10', 'r2-9', 'r3-']],
    ['{ values: record.more, where: has(record.more) }', ['[email]']],
    [
      '{ by: record.tags }',
      [
        { value: 'a', records: 2, share: 2 / 3 },
        { value: 'b', records: 1, share: 1 / 3 },
      ],
    ],
    [
      '{ by: role.project, where: record.n < 3, custom: { half: { value: custom.big.records / records }, big: { count: record.n > 2 } } }',
      [{ value: 'acme/widget', records: 2, share: 2 / 3, half: 0.5, big: { records: 1, share: 0.5 } }],
    ],
    ['{ value: custom.all.total / projects }', 3.75],
    ['{ value: "byLicense.MIT.share == 1" }', true],
    ['{ value: records / emails.placeholders }', null],
    ['{ value: custom.all.mean * records, where: record.n > 2 }', 6.5],
  ])('%s', async (entry, expected) => {
    const folder = configured(entry);
    const { custom, findings } = await folder.json('figures');
    expect(findings ?? custom.it).toEqual(expected);
    await folder.ok('release', 'v1');
    const { exit, codes, releases, ...figures } = await folder.json('figures');
    expect(releases.v1).toEqual(figures);
  });

  test.each([
    ['{ stats: record.more }', 'oracles.jsonl', 1, /"r1" fails `custom\.it\.stats`.*has\(/],
    ['{ stats: record.ok }', 'oracles.jsonl', 1, /"r1" fails `custom\.it\.stats`.*number.*"True"/],
    [
      '{ by: record.id, custom: { x: { count: record.cell > 1 } } }',
      'oracles.jsonl',
      3,
      /"r3" fails `custom\.it\.custom\.x\.count`/,
    ],
    ['{ count: n > 1 }', 'datasheet.yaml', 4, /custom\.it\.count.*record\.n/],
    ['{ count: "record.n >" }', 'datasheet.yaml', 4, /custom\.it\.count/],
    ['{ value: custom.it + 1 }', 'datasheet.yaml', 4, /computed from itself/],
    ['{ value: custom.al.total }', 'datasheet.yaml', 4, /Did you mean "all"/],
    ['{ count: a, by: b }', 'datasheet.yaml', 4, /exactly one/],
    ['{ by: a, custom: { x: { stat: b } } }', 'datasheet.yaml', 4, /Did you mean "stats"/],
  ])('%s is an error', async (entry, file, line, cause) => {
    expect(await configured(entry).failure('figures')).toMatchObject({
      file,
      line,
      message: expect.stringMatching(cause),
    });
  });

  test('moves like any other, shows a new group unasked, and can be explained', async () => {
    const folder = configured('{ by: record.tags }').write({ 'answers.md': '{{table custom.it}}' });
    await folder.ok('build');
    expect((await folder.append(record(4, { n: 1, tags: ['c'] })).json('build')).changes).toEqual(
      expect.arrayContaining([
        { figure: 'custom.it.c.records', from: null, to: 1 },
        { figure: 'custom.all.mean', from: 2.5, to: 2.125 },
      ]),
    );
    expect(folder.read('DATASHEET.md')).toMatch(/^\| c +\| +1 \|/m);
    expect((await folder.json('explain', 'custom.it.a')).records.map(({ id }) => id)).toEqual(['r1', 'r2']);
  });
});

test('fifteen modules, sixty test items and 51 to 71 lines come from figures alone', async () => {
  const items = (count, split) =>
    Array.from({ length: count }, (_, n) => ({
      id: `${split}${n}`,
      module: `m${n % 15}`,
      lines: 51 + (n % 21),
      language: n % 3 ? 'Go' : 'C',
    }));
  const folder = new Folder({
    'test.jsonl': items(60, 'test'),
    'dev.jsonl': items(6, 'dev'),
    'datasheet.yaml':
      'corpus: { test: test.jsonl, dev: dev.jsonl }\ncustom:\n  modules: { distinct: record.module }\n  lines: { stats: record.lines }\n  languages: { by: role.language, custom: { s: { by: split } } }\n',
    'answers.md':
      '{{words custom.modules}} modules, {{words splits.test.records}} test items, {{custom.lines.min}} to {{custom.lines.max}} lines\n\n{{table custom.languages}}',
  });
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toMatch(
    /fifteen modules, sixty test items, 51 to 71 lines\n\n.* dev \| test \|\n.*\n\| Go +\| +44 \| +67% \| +4 \| +40 \|/,
  );
});

test("a split has every figure, with the corpus's windows", async () => {
  const folder = dataset([record(1)], 'corpus: { test: oracles.jsonl, dev: dev.jsonl }', {
    'dev.jsonl': [record(2, { committed_at: '2019-01-01' })],
  });
  const { exit, codes, splits, sets, overlap, releases, ...whole } = await folder.json('figures');
  expect(Object.keys(splits.dev)).toEqual(Object.keys(whole));
  expect(splits.dev.windows.at(-1)).toMatchObject({ value: 'older', records: 1, share: 1 });
  expect((await folder.json('explain', 'splits.dev.records')).records).toMatchObject([{ id: 'r2' }]);
});

describe('a set', () => {
  const withSet = (rows, subset = false) =>
    dataset(
      [record(1), record(2, { repo: 'b/y' })],
      `sets: { extra: { corpus: extra.jsonl, subset: ${subset} } }\npromises: { appendOnly: true }\n`,
      { 'extra.jsonl': rows },
    );

  test('stays out of the totals, and its projects are still credited', async () => {
    const folder = withSet([record(3, { repo: 'c/z' })]);
    expect(await folder.json('figures')).toMatchObject({
      records: 2,
      projects: 2,
      sets: { extra: { records: 1, projects: 1 } },
    });
    await folder.ok('build');
    expect(folder.read('ATTRIBUTION.md')).toMatch(/c\/z\) \| MIT \| 0 \|/);
  });

  test('that is a subset may hold only records of the corpus, and follows a takedown', async () => {
    expect((await withSet([{ id: 'r1' }, { id: 'r9' }], true).json('build')).findings).toContainEqual(
      expect.objectContaining({ code: 'not-in-corpus', file: 'extra.jsonl', line: 2 }),
    );
    const folder = withSet([{ id: 'r1' }, { id: 'r2' }], true).commit();
    expect((await folder.json('remove', 'b')).codes).toEqual([]);
    expect(folder.read('extra.jsonl')).toBe('{"id":"r1"}\n');
  });

  test('may take a record from an append-only corpus, and must then keep it', async () => {
    const folder = withSet([record(3)]).commit();
    await folder
      .write({ 'oracles.jsonl': [record(1)], 'extra.jsonl': [record(3), record(2, { repo: 'b/y', why: 'Flaky' })] })
      .ok('build');
    expect(
      (
        await folder
          .commit()
          .write({ 'extra.jsonl': [record(3)] })
          .json('build')
      ).codes,
    ).toEqual(['not-append-only']);
  });

  test('that lacks a column has null for the figures that need it', async () => {
    const folder = new Folder({
      'oracles.jsonl': records,
      'v.csv': 'id\nr1\n',
      'datasheet.yaml': `${NO_TEXTS}sets: { v: { corpus: v.csv } }\ncustom: { n: { stats: record.n } }`,
    });
    expect((await folder.json('figures')).sets.v.custom).toEqual({ n: null });
  });
});

test('numbers in words and in short', () => {
  expect([15, 60, 21, 105, 2300].map(toWords)).toEqual([
    'fifteen',
    'sixty',
    'twenty-one',
    'one hundred and five',
    'two thousand three hundred',
  ]);
  expect([999, 1234, 999_960, 1_250_000, 3e9].map((number) => formatCompact(number))).toEqual([
    '999',
    '1.2K',
    '1M',
    '1.3M',
    '3B',
  ]);
  fc.assert(fc.property(fc.nat(), (number) => fromWords(toWords(number)) === number));
});

test('a record twice in a set is a duplicate', async () => {
  const folder = dataset(records, 'sets: { v: { corpus: v.csv, subset: true } }', { 'v.csv': 'id\nr1\nr2\nr1\n' });
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'duplicate', file: 'v.csv', line: 4 }]);
});

test.each([
  ['{ count: record.cell > 9 }', 'A field is empty'],
  ['{ by: record.id + record.cell }', 'string(a) + b'],
  ['{ by: role.licence }', 'Did you mean "license"'],
])('%s fails with its cause', async (entry, cause) => {
  expect((await configured(entry).failure('figures')).message).toContain(cause);
});

test('`count` and `plural` know English plurals', async () => {
  const folder = dataset(records, '', { 'answers.md': '{{count records "repository"}} of {{plural records "fix"}}.' });
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('3 repositories of fixes.');
});
