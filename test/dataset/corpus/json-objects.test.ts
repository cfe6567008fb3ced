import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Folder, jsonLines, NO_TEXTS } from '../../support/folder.ts';

const bugs = [
  { id: 'b1', repo: 'a/x', license: 'MIT', date: '2021-01-02', note: 'a "quoted" ] }' },
  { id: 'b2', repo: 'b/y', license: 'GPL-3.0-only', date: '2022-01-02', note: 'é' },
  { id: 'b3', repo: 'a/x', license: 'MIT', date: '2023-01-02', note: 'ask team@widget-host.org' },
];
const names = Object.keys(bugs[0]);
const keyed = Object.fromEntries(bugs.map(({ id, ...rest }) => [id, rest]));
const byColumn = (rows) => Object.fromEntries(names.map((name) => [name, { ...rows.map((row) => row[name]) }]));

const WRITABLE = {
  wrapped: { info: { version: 2, authors: [{ name: 'The Widget Lab' }] }, bugs, count: 3 },
  'wrapped under any name': { title: 'Flaws', flaws: bugs },
  nested: { data: { bugs } },
  keyed,
  'keyed and wrapped': { version: 1, bugs: keyed },
  "pandas' table": { schema: { fields: names.map((name) => ({ name })) }, data: bugs },
};
const READ_ONLY = {
  "pandas' columns": byColumn(bugs),
  "pandas' split": { columns: names, index: [0, 1, 2], data: bugs.map(Object.values) },
  'a list for each column': Object.fromEntries(names.map((name) => [name, bugs.map((bug) => bug[name])])),
};
const STYLES = {
  'one line': (value) => JSON.stringify(value),
  pretty: (value) => `${JSON.stringify(value, null, 2)}\n`,
  Windows: (value) => `\uFEFF${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}`,
};
const cases = (files) =>
  Object.entries(files).flatMap(([name, value]) =>
    Object.entries(STYLES).map(([style, write]) => [name, style, write(value)]),
  );
const stored = (content, config = '', files = {}) =>
  new Folder({
    'a.json': typeof content === 'string' ? content : JSON.stringify(content),
    'datasheet.yaml': `corpus: a.json\n${NO_TEXTS}${config}`,
    ...files,
  });
const ANY = '  allow: any\n';
const count = async (folder) => JSON.parse((await folder.ok('figures', '--json')).stdout).records;
const ids = async (folder) => (await folder.json('explain', 'records')).records.map(({ id }) => id);

test.each(cases({ ...WRITABLE, ...READ_ONLY }))('%s, %s, has the figures of JSON Lines', async (_, __, text) => {
  const { fields, ...expected } = await stored(jsonLines(bugs)).json('figures');
  expect(await stored(text).json('figures')).toMatchObject({ ...expected, records: 3 });
  expect(await ids(stored(text))).toEqual(['b1', 'b2', 'b3']);
});

describe('edits', () => {
  test.each(cases(WRITABLE))('%s, %s, keeps its other bytes', async (_, __, text) => {
    const folder = stored(text, 'promises: { appendOnly: true }\n').commit();
    await folder.ok('withhold');
    expect(await ids(folder)).toEqual(['b1', 'b3']);
    await folder.ok('withhold', '--project', 'a');
    expect(await count(folder)).toBe(0);
    await folder.run('withhold', '--restore');
    expect(folder.read('a.json')).toBe(text);
    await folder.run('redact', 'team@widget-host.org');
    expect(folder.read('a.json')).toBe(text.replace('team@widget-host.org', '[redacted]'));
  });

  test.each(cases(READ_ONLY))('%s, %s, is left alone, and a takedown clears the outputs', async (_, __, text) => {
    const folder = stored(text, ANY);
    await folder.ok('build');
    expect((await folder.failure('redact', 'team@widget-host.org')).message).toContain('Redact row 3 of a.json');
    expect((await folder.failure('remove', 'a')).message).toMatch(/^JSON with .* Drop rows 1, 3 of a\.json/);
    expect(folder.read('a.json')).toBe(text);
    expect(folder.read('ATTRIBUTION.md')).not.toContain('a/x');
  });

  test('a file that an edit leaves unclear gets its setting', async () => {
    const folder = stored({ title: 'Flaws', flaws: [bugs[0]] });
    await folder.ok('build');
    await folder.ok('remove', 'a');
    expect(parse(folder.read('datasheet.yaml')).jsonRecords).toEqual({ 'a.json': 'flaws' });
    expect(await count(folder)).toBe(0);
  });

  test('a new version in the wrapper does not block a takedown or a restore', async () => {
    const folder = stored(WRITABLE.wrapped);
    await folder.ok('withhold');
    await folder.replace('a.json', '"version":2', '"version":3').ok('remove', 'a');
    await folder.run('withhold', '--restore');
    expect(JSON.parse(folder.read('a.json'))).toMatchObject({ info: { version: 3 }, bugs: [bugs[1]] });
  });

  test('an address outside the records is reported', async () => {
    const folder = stored({ info: { contact: 'team@widget-host.org' }, bugs }, ANY).commit();
    expect((await folder.json('redact', 'team@widget-host.org')).mentions).toEqual([{ file: 'a.json', line: 1 }]);
  });

  test('a pretty-printed record leaves and returns whole', async () => {
    const text = STYLES.pretty({ ...bugs[1], comments: [{ id: 1 }, { id: 2 }] });
    const folder = stored(text);
    await folder.ok('withhold');
    expect([folder.read('a.json'), folder.read('.withheld/a.json')]).toEqual(['', text]);
    await folder.write({ 'a.json': STYLES.pretty(bugs[0]) }).run('withhold', '--restore');
    expect(await ids(folder)).toEqual(['b2', 'b1']);
  });

  test('appendOnly allows new row numbers, and notices a changed key', async () => {
    const config = `${ANY}promises: { appendOnly: true }\n`;
    const table = stored(byColumn(bugs.slice(1)), config).commit();
    await table.write({ 'a.json': JSON.stringify(byColumn(bugs)) }).ok('build');
    const renamed = stored(keyed, config).commit().replace('a.json', '"b2"', '"b4"');
    expect((await renamed.json('build')).exit).toBe(1);
  });
});

describe('one record or several', () => {
  const steps = [{ run: 'make' }, { run: 'test' }];

  test.each([
    [{ repository: 'a/x', commit_hash: 'abc1234', issues: [{ id: 1 }, { id: 2 }] }],
    [{ id: 'r1', steps }],
    [{ name: 'x', tags: [] }],
    [{ question: 'Why?', answer: { text: 'So.' } }],
  ])('%j is one record by its fields', async (value) => {
    for (const write of Object.values(STYLES)) expect(await count(stored(write(value)))).toBe(1);
  });

  test('the other files show that an object is one record, and the cache follows them', async () => {
    const one = { name: 'x'.repeat(70_000), items: steps };
    const folder = new Folder({
      'datasheet.yaml': 'corpus: d/*.json',
      'd/a.json': JSON.stringify(one),
      'd/b.json': [one, one],
    });
    expect(await count(folder)).toBe(3);
    expect(await count(folder.delete('d/b.json'))).toBe(2);
  });

  test.each([
    [
      { name: 'x', steps },
      { one: 1, steps: 2 },
    ],
    [
      { project: 'Cli', bugs: [{ id: 1 }, { id: 2 }] },
      { one: 1, bugs: 2 },
    ],
    [
      { id: 'widgets', data: steps },
      { one: 1, data: 2 },
    ],
    [
      { train: bugs, test: bugs.slice(1) },
      { train: 3, '[train, test]': 5, '{ "*.json": test }': 2 },
    ],
    [
      { a: { x: 1, y: 2, z: 3 }, b: { x: 4, y: 5, z: 6 } },
      { byId: 2, byColumn: 3, one: 1 },
    ],
    [{ _meta: { repo: 'a/x' }, ...keyed }, { byId: 4 }],
    [{ name: 'x', one: steps }, { '$.one': 2 }],
  ])('%j needs the setting', async (value, counts) => {
    expect(await stored(value).failure('figures')).toMatchObject({
      file: 'a.json',
      line: 1,
      message: expect.stringContaining('`jsonRecords`'),
    });
    for (const [setting, records] of Object.entries(counts))
      expect(await count(stored(value, `jsonRecords: ${setting}\n`))).toBe(records);
  });

  test('a key that is given twice is two records, and a number as a row label can be the id', async () => {
    expect(await stored('{"k1":{"n":1},"k1":{"n":2}}').json('figures')).toMatchObject({ records: 2, duplicates: 1 });
    expect(await ids(stored({ repo: { 7: 'a/x', 9: 'a/x' } }, 'roles: { id: $key }\n'))).toEqual(['7', '9']);
  });

  test('an id that is also the name of a role does not turn the ids into columns', async () => {
    const packages = ['date', ...Array.from({ length: 40 }, (_, n) => 'x'.repeat(n + 1))];
    expect(await count(stored(Object.fromEntries(packages.map((name) => [name, { a: 'x', b: 'y' }]))))).toBe(41);
  });

  test('a compressed wrapper is read', async () => {
    const files = { 'datasheet.yaml': 'corpus: a.json.gz', 'a.json.gz': gzipSync(JSON.stringify({ bugs })) };
    expect(await count(new Folder(files))).toBe(3);
  });
});

test.each([
  ['{"bugs": [\n{"id": 1},\n{"id": NaN}\n]}', '', 3, /NaN/],
  ['{"bugs": [\n{"id": 1},\n{"id": 2', '', 3, /not valid JSON/],
  ['{"bugs": [\n{"id": 1},\n"two"\n]}', '', 3, /not a record/],
  ['{"bugs": [\n{"id": 1},\n{"date": "soon"}\n]}', '', 3, /cannot be read/],
  ['{"bugs": [{"id": 1}],\n"bugs": [{"id": 2}]}', '', 1, /Two fields/],
  ['{\n"bugs": [{"id": 1}]\n}\n{\n"bugs": [{"id": 2}]\n}', '', 4, /second object/],
  ['{"id": {"0": "a", "0": "b"}}', '', 1, /Two rows/],
  ['{"columns": ["a", "b"], "data": [[1, 2],\n[3]]}', '', 2, /1 value for 2 columns/],
  ['{"bugs": [{"id": 1}]}', 'jsonRecords: bug\n', 1, /no field "bug"/],
  ['{"a": [1, 2],\n"b": [1]}', 'jsonRecords: byColumn\n', 2, /rows of the first column/],
])('%j is refused at its line', async (text, config, line, cause) => {
  expect(await stored(text, config).failure('figures')).toMatchObject({ line, message: expect.stringMatching(cause) });
});

describe('exports', () => {
  test.each([
    [WRITABLE.wrapped, '$.bugs[*].repo'],
    [keyed, '$.*.repo'],
    [byColumn(bugs), '$.repo.*'],
  ])('Croissant says where the fields are (%#)', async (value, jsonPath) => {
    const folder = stored(value, `${ANY}outputs: { croissant: true }\n`);
    await folder.ok('build');
    const { distribution, recordSet } = JSON.parse(folder.read('croissant.json'));
    expect(distribution[0].encodingFormat).toBe('application/json');
    expect(recordSet[0].field.find(({ name }) => name === 'repo').source.extract).toEqual({ jsonPath });
  });

  test('the card names the field that holds the records', async () => {
    const folder = stored(WRITABLE.wrapped, `${ANY}outputs: { huggingface: true }\n`);
    await folder.ok('build');
    expect(parse(folder.read('README.md').split('---')[1]).configs[0].field).toBe('bugs');
  });

  test.each([
    ['huggingface', keyed],
    ['croissant', READ_ONLY["pandas' split"]],
  ])('%s refuses what it cannot describe, but not a takedown', async (output, value) => {
    const folder = stored(value, ANY);
    await folder.ok('build');
    folder.replace('datasheet.yaml', /$/, `outputs: { ${output}: true }\n`);
    expect((await folder.failure('build')).message).toContain(`outputs.${output}`);
    await folder.run('remove', 'a');
    expect(folder.read('ATTRIBUTION.md')).not.toContain('a/x');
  });

  test('an absent external corpus notices that the setting has gone', async () => {
    const folder = stored(WRITABLE.wrapped, `${ANY}external: true\njsonRecords: bugs\n`);
    await folder.ok('build');
    await folder.delete('a.json').ok('check');
    expect((await folder.replace('datasheet.yaml', 'jsonRecords: bugs\n', '').failure('check')).message).toContain(
      '`jsonRecords`',
    );
  });
});
