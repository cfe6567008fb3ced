import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { roleReader } from '../../../src/dataset/corpus/roles.ts';
import { figureCollector } from '../../../src/datasheet/figures/collector.ts';
import { dataset, Folder, record } from '../../support/folder.ts';

const pairs = (rows) => rows.map(({ value, records }) => [value, records]);
const figuresOf = (records, config) => dataset(records, config).json('figures');

test('projects that differ in letter case are one, spelt as the first by code point', async () => {
  const figures = await figuresOf(['b/x', 'a/x', 'A/x', 'c/x', 'b/x', 'a/X'].map((repo, id) => record(id, { repo })));
  expect(figures).toMatchObject({ records: 6, projects: 3 });
  expect(figures.byProject).toEqual([
    { value: 'A/x', records: 3, share: 0.5 },
    { value: 'b/x', records: 2, share: 2 / 6 },
    { value: 'c/x', records: 1, share: 1 / 6 },
  ]);
});

test('ties sort by code point, not by UTF-16 unit or locale', async () => {
  const figures = await figuresOf(['😀', 'ﬁ', 'a', 'Z'].map((language, id) => record(id, { language })));
  expect(figures.byLanguage.map(({ value }) => value)).toEqual(['Z', 'a', 'ﬁ', '😀']);
});

test('licences take the spelling that SPDX has', async () => {
  const claims = ['mit', 'MIT', 'apache-2.0 or (bsd-2-clause)', 'Apache 2'];
  const figures = await figuresOf(claims.map((license, id) => record(id, { license })));
  expect(pairs(figures.byLicense)).toEqual([
    ['MIT', 2],
    ['Apache 2', 1],
    ['Apache-2.0 OR BSD-2-Clause', 1],
  ]);
});

test('dates are UTC days, and windows count back from the snapshot', async () => {
  const dates = ['2023-12-31T23:30:00-05:00', '2024-01-01T00:30:00+09:00', '2025-06-01', '2026-02-03 10:00:00', ''];
  const figures = await figuresOf(dates.map((committed_at, id) => record(id, { committed_at })));
  expect(figures.dates).toEqual({ first: '2023-12-31', last: '2026-02-03', undated: 1 });
  expect(pairs(figures.byYear)).toEqual([
    [2023, 1],
    [2024, 1],
    [2025, 1],
    [2026, 1],
  ]);
  expect(figures.windows).toEqual([
    { value: 'thisYear', records: 1, share: 0.2, from: 2026, to: 2026 },
    { value: 'twoYears', records: 2, share: 0.4, from: 2025, to: null },
    { value: 'threeYears', records: 3, share: 0.6, from: 2024, to: null },
    { value: 'older', records: 1, share: 0.2, from: null, to: 2023 },
  ]);
});

test('the snapshot is the configured day, else the newest validation, else the newest date', async () => {
  const validated = [record(1, { validated_at: '2025-01-02' }), record(2, { validated_at: '2024-05-06' })];
  expect((await figuresOf(validated, 'dataset: { snapshot: 2026-01-01 }')).snapshot).toBe('2026-01-01');
  expect((await figuresOf(validated)).snapshot).toBe('2025-01-02');
  expect((await figuresOf([record(1)])).snapshot).toBe('2024-03-14');
});

test('a record newer than the snapshot is an error at its line', async () => {
  const folder = dataset([record(1), record(2, { committed_at: '2025-01-01' })], 'dataset: { snapshot: 2024-12-31 }');
  expect(await folder.failure('build')).toMatchObject({
    file: 'oracles.jsonl',
    line: 2,
    message: expect.stringContaining('snapshot'),
  });
});

test('concentration', async () => {
  const sizes = [8, 4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1];
  const figures = await figuresOf(
    sizes.flatMap((size, n) => Array.from({ length: size }, (_, id) => record(`${n}-${id}`, { repo: `o/p${n}` }))),
  );
  const meanDifference = sizes.flatMap((a) => sizes.map((b) => Math.abs(a - b))).reduce((a, b) => a + b) / 12 ** 2;
  expect(figures.concentration).toEqual({
    top1: { records: 8, share: 8 / 22 },
    top10: { records: 20, share: 20 / 22 },
    projectsForHalf: 2,
    gini: expect.closeTo(meanDifference / (2 * (22 / 12)), 12),
  });
});

test('addresses are counted at any depth, after decoding, and never printed', async () => {
  const folder = dataset(
    '{"a":{"b":["x\\u0040widget-host.org","y@widget-host.org"]},"c":"z@example.com"}\n{"c":"z@example.com"}\n',
  );
  const { emails } = await folder.json('figures');
  expect(emails).toEqual({
    records: 1,
    share: 0.5,
    occurrences: 2,
    placeholders: 2,
    byField: [{ value: 'a', records: 1, share: 0.5 }],
  });
  await folder.ok('build');
  expect(folder.read('DATASHEET.md') + folder.read('datasheet.lock.json')).not.toContain('widget-host');
});

test('fields count the records that fill them, whatever they are named', async () => {
  const folder = dataset('{"a":0,"b":"","__proto__":1}\n{"a":"x","b":[],"c":null}\n{"a":false,"b":{"k":1}}\n');
  const { fields } = await folder.json('figures');
  expect(fields.map(({ value, records, types }) => [value, records, types])).toEqual([
    ['a', 3, ['boolean', 'number', 'string']],
    ['__proto__', 1, ['number']],
    ['b', 1, ['array', 'object', 'string']],
    ['c', 0, []],
  ]);
  await folder.ok('build');
  await folder.ok('check');
});

test('a figure whose role is missing is null', async () => {
  const figures = await new Folder({ 'oracles.jsonl': [{ text: 'x' }] }).json('figures');
  const missing = Object.keys(figures).filter((name) => figures[name] === null);
  expect(missing).toEqual(
    'projects snapshot dates windows byYear byProject byLicense byGranularity byLanguage bySplit concentration duplicates caveats verdicts mutants mined splits'.split(
      ' ',
    ),
  );
});

test('SWE-bench records need no roles', async () => {
  const task = { instance_id: 'a__b-1', repo: 'a/b', base_commit: 'abc1234', created_at: '2021-05-06T07:08:09Z' };
  expect(await figuresOf([task, task])).toMatchObject({ projects: 1, duplicates: 1, dates: { first: '2021-05-06' } });
});

test('figures never judges and never writes', async () => {
  const folder = new Folder({ 'oracles.jsonl': [record(1, { license: 'GPL-3.0-only' }), record(1)] });
  expect((await folder.ok('figures')).stdout).toMatch(/^duplicates +1$/m);
  expect(folder.list()).toEqual(['oracles.jsonl']);
});

test('any order of the records, tallied in any parts, gives the same figures', async () => {
  const config = parseConfig(
    'custom:\n  repos:\n    by: record.repo\n    custom: { thirds: { stats: record.id / 3, where: has(record.id) }, dates: { values: role.date } }',
  );
  const collector = await figureCollector(config);
  const tally = (parts) => {
    const states = parts.map((records, file) => {
      const state = collector.start();
      for (const [line, fields] of records.entries()) {
        const position = { file: `${file}`, line };
        collector.add(state, roleReader(config)(fields, position), position);
      }
      return structuredClone(state);
    });
    return collector.finish(states.reduce(collector.merge)).figures();
  };
  const anyRecord = fc.record(
    {
      id: fc.nat(12),
      fingerprint: fc.nat(12),
      repo: fc.constantFrom('a/x', 'A/x', 'b/y'),
      license: fc.constantFrom('mit', 'MIT', 'ISC'),
      language: fc.constantFrom('Go', 'go', 'C'),
      date: fc.constantFrom('2020-01-01', '2023-05-05', '2024-12-31T23:00:00-02:00', ''),
      note: fc.constantFrom('a@widget-host.org', 7, null, ['b@example.com']),
    },
    { requiredKeys: ['repo'] },
  );
  const shuffled = fc
    .array(anyRecord, { minLength: 1 })
    .chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }), fc.nat(all.length)),
    );
  fc.assert(
    fc.property(shuffled, ([all, other, cut]) => {
      expect(tally([other.slice(0, cut), other.slice(cut)])).toEqual(tally([all]));
    }),
  );
});
