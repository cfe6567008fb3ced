import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const records = [
  record(1),
  record(2),
  record(3, { license: 'Apache-2.0', repo: 'b/y', note: 'a@widget-host.org', committed_at: '2020-01-01' }),
];

describe('a claim', () => {
  const claiming = (when) =>
    dataset(records, `claims:\n  it:\n    text: So it is.\n    when: ${JSON.stringify(when)}\n`);

  test.each([
    'records == 3 && records + 1 > 3.5',
    'projects / records > 0.6 && 1 / 2 == 0.5 && records % 2 == 1',
    'byLicense.MIT.share > 0.5 && byLicense["Apache-2.0"].records == 1',
    '!has(byLicense.ISC) && !("ISC" in byLicense) && size(byLicense) * 1.5 == 3',
    'byYear[2020].records == 1 && byYear["2024"].records == -(-2)',
    'byProject.all(name, byProject[name].share < 0.7)',
    "dates.first.startsWith('2020') && dates.last >= '2024' && byLanguage == null",
    'fields.id.types[0] == "string" ? windows.older.records in [1, 2] : false',
  ])('%s holds', async (when) => {
    expect((await claiming(when).json('build')).findings).toEqual([]);
  });

  test.each([
    ['concentration.top1.share < 0.25 && records > 1', /concentration\.top1\.share is 0\.666666 and records is 3/],
    ['byLicense.ISC.records > 0', /byLicense\.ISC\.records is absent/],
  ])('%s is false, with the values that it read', async (when, values) => {
    expect((await claiming(when).json('build')).findings).toMatchObject([
      { code: 'false-claim', line: 6, message: expect.stringMatching(values) },
    ]);
  });

  test.each([
    ['recods > 1', /Did you mean "records"/],
    ['true || emails.recods > 1', /Did you mean "records"/],
    ['!has(byLicense.mit)', /spelt "MIT"/],
    ['emails != 0', /not a number/],
    ['records > 1 and true', /&&/],
    ['records >', /Unexpected/],
    ['records', /true or false/],
    ['snapshot > 1', /no such overload/],
  ])('%s is an error that names its key', async (when, cause) => {
    expect(await claiming(when).failure('build')).toMatchObject({
      line: 6,
      message: expect.stringMatching(new RegExp(`claims\\.it\\.when.*${cause.source}`)),
    });
  });
});

describe('a typed figure', () => {
  const typed = async (text) => (await dataset(records, '', { 'answers.md': text }).json('build')).findings;

  test('is a warning that names the figure, and fails under --strict', async () => {
    const folder = dataset(records, '', {
      'answers.md': '## Uses\n\n{{#if records}}\nOf {{records}} in all,\nthere are 3, and 66.7% are MIT.\n{{/if}}\n',
    });
    expect((await folder.json('build')).findings).toMatchObject([
      { code: 'typed-figure', file: 'answers.md', line: 5, message: expect.stringContaining('{{records}}') },
      { code: 'typed-figure', line: 5, message: expect.stringContaining('{{percent byLicense.MIT digits=1}}') },
    ]);
    expect([(await folder.run('check')).exit, (await folder.run('check', '--strict')).exit]).toEqual([0, 1]);
  });

  test.each([
    ['It has 1,234 and 12.5 of 7.', ['1,234', '12.5', '7']],
    ['A 896-record corpus, with a 60 second limit.\n\n## 1. Motivation', ['896']],
    ['**896 records** from 2000 projects (3%)', ['896', '2000', '3%']],
    ['| a | b |\n| - | - |\n| MIT | 629 |', ['629']],
    ['Sixty records, twenty-two test items, one record, the ten largest, two ways.', ['Sixty', 'twenty-two']],
    ['In 2024, on 2026-08-19 at 10:30, or 19 August 2026, or May 5, 2020.', []],
    ['Python 3, Python 3.11, CC BY 4.0, v2, 1.2.3, Apache-2.0, BSD-3-Clause, GPT-4, sha256, 64-bit, #12.', []],
    ['Step 4, steps 2 and 3, `20`, https://a.org/12?n=5 and [a](b/7).\n\n1. One\n2. Two\n\n```\n20\n```', []],
    ['{{historical 84}} and {{percent emails digits=1}} {{! 12 }}', []],
  ])('in %j', async (text, numbers) => {
    expect((await typed(text)).map(({ message }) => /^"(.*?)"/.exec(message)[1])).toEqual(numbers);
  });
});

test("labels are printed as the maintainers' word", async () => {
  const folder = dataset(records, 'labels: { source: model, review: None so far. }');
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain(
    'According to the maintainers, the labels were set by a model.\nReview, in their words: None so far.',
  );
});

describe('explain', () => {
  test('gives the definition, the denominator and the records', async () => {
    const { stdout } = await dataset(records).ok('explain', 'byLicense.[Apache-2.0]', '--json');
    expect(JSON.parse(stdout)).toEqual({
      figure: 'byLicense.[Apache-2.0]',
      value: { value: 'Apache-2.0', records: 1, share: 1 / 3 },
      definition: expect.stringMatching(/licence is Apache-2\.0.*denominator.* 3 records/),
      records: [{ id: 'r3', file: 'oracles.jsonl', line: 3 }],
    });
  });

  test('gives record and field for an address, but not the address', async () => {
    const { stdout } = await dataset(records).ok('explain', 'emails.records');
    expect(stdout).toContain('oracles.jsonl:3  r3  in note');
    expect(stdout).not.toContain('widget-host');
  });

  test('lists as many records as each count says', async () => {
    const folder = dataset([
      ...records,
      record(1, { committed_at: '', language: 'Go', granularity: 'file' }),
      record(5, { language: 'GO', license: 'mit' }),
    ]);
    const { exit, codes, ...figures } = await folder.json('figures');
    const counts = (value, path) => {
      if (Array.isArray(value)) return value.flatMap((row) => counts(row, `${path}.[${row.value}]`));
      if (typeof value !== 'object' || value === null)
        return /records$|undated|duplicates/.test(path) ? [[path.slice(1), value]] : [];
      return Object.entries(value).flatMap(([key, item]) => counts(item, `${path}.${key}`));
    };
    const expected = counts(figures, '');
    const listed = [];
    for (const [name] of expected) listed.push([name, (await folder.json('explain', name)).records.length]);
    expect(expected.length).toBeGreaterThan(20);
    expect(listed).toEqual(expected);
    for (const name of Object.keys(figures)) await folder.ok('explain', name);
  });

  test('suggests a figure for a misspelt one', async () => {
    expect((await dataset(records).failure('explain', 'emails.record')).message).toContain('Did you mean "records"');
  });
});
