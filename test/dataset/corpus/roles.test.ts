import { describe, expect, test } from 'vitest';
import { utcDay } from '../../../src/dataset/corpus/dates.ts';
import { dataset } from '../../support/folder.ts';

const values = (rows) => rows.map(({ value, records }) => [value, records]);

describe('dates', () => {
  test.each([
    '2024-03-14',
    '2024-03-14T23:59:59.123456',
    '2024-03-14 10:00',
    '2024-03-13T23:30:00-05:00',
    '2024-03-15T00:30+0100',
    '2024-03-15 00:30:00+01',
    '2024-03-14 10:00:00 UTC',
    '2024-03-13 20:00:00 -0700',
    'Wed Mar 13 20:00:00 2024 -0700',
    'Fri Mar 15 00:30:00 +0100 2024',
    'Wed Mar 13 20:00:00 PDT 2024',
    'Thu Mar 14 10:00:00 2024',
    'Wed, 13 Mar 2024 20:00:00 -0700',
    'Wed, 13 Mar 2024 22:00:00 EST',
    'Fri Mar 15 2024 00:30:00 GMT+0100 (Central European Standard Time)',
    '1710410400',
    '1710410400.5',
    '1710410400 +0100',
    '@1710410400',
    '1710410400000',
    '1710410400000000',
    'March 14, 2024',
    '14th of March 2024',
    'Mar. 14, 2024 at 11:30 PM',
    'March 14, 2024 12:10 am',
    '14-Mar-24',
    '2024/3/14',
    '20240314',
    '20240313T230000-0200',
  ])('%s is 2024-03-14', (text) => {
    expect(utcDay(text)).toBe('2024-03-14');
  });

  test.each([
    '2024',
    '2024-03',
    'March 2024',
    '0',
    '2024-02-30',
    '20241314',
    '2024031410',
    '1.71E+12',
    'N/A',
    '2024-03-14 10:00 IST',
    '2024-03-14 25:00',
    '14 Mars 2024',
  ])('%s is not guessed at', (text) => {
    expect(utcDay(text)).toEqual({});
  });

  const dated = (dates, config) =>
    dataset(
      dates.map((date) => ({ date })),
      config,
    );

  test.each([
    [['01/02/2024', '13/02/2024'], '', '2024-02-01'],
    [['01/02/2024 10:00', '2/13/2024'], '', '2024-01-02'],
    [['01.02.2024'], 'dates: { order: dmy }', '2024-02-01'],
    [['1/2/24'], 'dates: { order: mdy }', '2024-01-02'],
    [['05/05/2024'], '', '2024-05-05'],
    [[45365], 'dates: { serial: 1900 }', '2024-03-14'],
    [['43903.5'], 'dates: { serial: 1904 }', '2024-03-14'],
  ])('%j with %j', async (dates, config, first) => {
    expect((await dated(dates, config).json('figures')).dates.first).toBe(first);
  });

  test.each([
    [['2024-01-01', '01/02/2024', '03/04/2024'], 2, /swapped.*dates\.order/],
    [['13/02/24'], 1, /dates\.order/],
    [['13/02/2024', '02/13/2024'], 2, /No one order.*oracles\.jsonl:1/],
    [['13/02/2024', '31/31/2024'], 2, /31\/31/],
    [[45365], 1, /serial number.*dates\.serial/],
    [['2024-01-01', 'soon'], 2, /cannot be read.*roles\.date/],
  ])('%j is an error', async (dates, line, cause) => {
    expect(await dated(dates).failure('figures')).toMatchObject({ line, message: expect.stringMatching(cause) });
  });

  test('the datasheet says how many are undated', async () => {
    const folder = dated(['2024-01-01', ' ', 'NA']);
    await folder.ok('build');
    expect(folder.read('DATASHEET.md')).toContain('2 records are undated.');
  });
});

describe('roles', () => {
  test('usual names are found in any letter case', async () => {
    const figures = await dataset([
      { 'Task ID': 1, REPOSITORY: 'a/x', 'Created-At': '2020-01-01', Licence: 'isc' },
    ]).json('figures');
    expect(figures).toMatchObject({
      duplicates: 0,
      projects: 1,
      snapshot: '2020-01-01',
      byLicense: [{ value: 'ISC' }],
    });
  });

  test('two columns that could be meant are both named, until the config chooses', async () => {
    const records = [{ repo: 'a/x', Project: 'X' }];
    expect((await dataset(records).failure('figures')).message).toMatch(/"repo" and "Project".*roles: \{ project:/);
    expect((await dataset(records, 'roles: { project: project }').json('figures')).byProject).toMatchObject([
      { value: 'X' },
    ]);
    expect((await dataset(records, 'roles: { project: false }').json('figures')).projects).toBe(null);
  });

  test.each([
    ['project: repository.url', { repository: { url: 'https://www.GitHub.com/a/x.git' } }, 'a/x'],
    ['project: a.b', { 'a.b': 'column/first', a: { b: 'path/second' } }, 'column/first'],
    ['project: link', { link: 'https://github.com/a/x/commit/1' }, 'a/x'],
    ['project: link', { link: 'git@gitlab.example.com:a/b/x.git' }, 'gitlab.example.com/a/b/x'],
    ['project: { from: [org, name] }', { org: 'a', name: 7 }, 'a/7'],
    ["project: { from: path, match: '^([^/]+)/([^/]+)/' }", { path: 'a/x/b.py' }, 'a/x'],
    ["project: { from: $file, match: '^(\\w+)' }", { a: 1 }, 'oracles'],
    ['', { repo: 'a/x.git' }, 'a/x'],
    ['', { repo: 'a/x/' }, 'a/x'],
    ['', { repo_url: 'https://git.example.com/a/x/' }, 'git.example.com/a/x'],
  ])('%s over %j', async (role, fields, project) => {
    expect(values((await dataset([fields], `roles:\n  ${role}`).json('figures')).byProject)).toEqual([[project, 1]]);
  });

  test('spaces, Unicode form and the case of a language make no new row', async () => {
    const records = [
      { repo: 'caf\u00e9/x', language: 'Go', granularity: 'file' },
      { repo: ' cafe\u0301/x\u00a0', language: 'ｇｏ ', granularity: 'FILE\u200b' },
    ];
    const { byProject, byLanguage, byGranularity } = await dataset(records).json('figures');
    expect([byProject, byLanguage, byGranularity].flatMap(values)).toEqual([
      ['caf\u00e9/x', 2],
      ['Go', 2],
      ['FILE', 2],
    ]);
  });

  test("a token in a record's URL is not printed", async () => {
    const folder = dataset([{ repo: 'a/x', repo_url: 'https://bot:secret@git.example.com/a/x' }]);
    await folder.ok('build');
    expect(folder.read('ATTRIBUTION.md')).toContain('(https://git.example.com/a/x)');
  });
});
