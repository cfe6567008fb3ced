import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';
import { citing, licenseText } from '../../support/upstream.ts';

const ADDRESS = 'team@widget-host.org';

test('one address goes, however it is written, and every other byte stays', async () => {
  const lines = (a, b, c) => [
    `{"id":"r1",  "a":"To:\\n${a}.", "b":["\\u00e9<${b}>"], "n":1.50}\r\n`,
    `{"id":"r2", "a":"my.${ADDRESS} x${ADDRESS} ${ADDRESS}.uk"}\n\n`,
    `{"id":"r3", "a":"+${c} \\"\\\\n${c}\\""}`,
  ];
  const folder = dataset(
    lines(ADDRESS, 'TEAM\\u0040widget-host.org', ADDRESS).join(''),
    'promises: { appendOnly: true }',
  );
  await folder.ok('build');
  const { all } = await folder.commit().ok('redact', ADDRESS);
  expect(folder.read('oracles.jsonl')).toBe(lines('[redacted]', '[redacted]', '[redacted]').join(''));
  expect(folder.read('DATASHEET.md')).toContain('replaced with `[redacted]`. (2 records)');
  expect(all + folder.read('errata.yaml')).not.toContain('team');
  await folder.ok('check');
});

test('escaped forms go too, and prose that has it is pointed out', async () => {
  const note = 'to=team%40widget-host.org team&#64;widget-host.org _team@widget-host.org_';
  const folder = dataset([record(1, { note })], '', { 'answers.md': `Ask ${ADDRESS}.` });
  expect((await folder.json('redact', ADDRESS)).mentions).toContainEqual({ file: 'answers.md', line: 1 });
  expect(folder.read('oracles.jsonl')).toContain('"to=[redacted] [redacted] _[redacted]_"');
});

test('an address that punctuation joins to a word goes, and a longer address is pointed out', async () => {
  const note = (address) => `Contact...${address} me--${address}--thanks mailto%3A${address} ${address}.Email him`;
  const folder = dataset([record(1, { note: note(ADDRESS) }), record(2, { note: `my.${ADDRESS}` })]);
  expect((await folder.ok('redact', ADDRESS)).stderr).toMatch(/longer address.*oracles\.jsonl:2/);
  expect(folder.read('oracles.jsonl')).toContain(note('[redacted]'));
  expect(folder.read('oracles.jsonl')).toContain(`my.${ADDRESS}`);
});

test('a restore does not bring it back', async () => {
  const folder = dataset([record(1, { repo: 'a/x', note: ADDRESS }), record(2)]);
  await folder.ok('withhold', '--project', 'a/x');
  await folder.ok('redact', ADDRESS);
  await folder.ok('withhold', '--restore');
  expect(folder.read('oracles.jsonl')).toMatch(/^\{"id":"r1".*"\[redacted\]"/);
});

test('the licence texts where it must stay are listed', async () => {
  const { folder, build } = citing({ LICENSE: licenseText('MIT', `2020 <${ADDRESS}>`) }, { note: ADDRESS });
  await build();
  expect((await folder.json('redact', ADDRESS, '--offline')).texts).toEqual(folder.texts());
  expect(folder.read(folder.texts()[0])).toContain(ADDRESS);
});

test.each(['other@widget-host.org', 'team'])('%s changes nothing, and is an error', async (address) => {
  const folder = dataset([record(1, { note: ADDRESS })]);
  await folder.failure('redact', address);
  expect(folder.list()).toEqual(['datasheet.yaml', 'oracles.jsonl']);
});

test('`redact` and `remove` clear a committed erratum, and appendOnly allows it', async () => {
  const records = [record(1, { note: ADDRESS }), record(2, { id: 'gone__lib-12', repo: 'gone/lib' })];
  const errata = `- text: ${ADDRESS} found that gone__lib-12 from gone/lib is flaky.\n`;
  const folder = dataset(records, 'promises: { appendOnly: true }\n', { 'errata.yaml': errata });
  await folder.ok('build');
  await folder.commit().ok('redact', ADDRESS);
  await folder.ok('remove', 'gone/lib');
  expect(folder.read('errata.yaml') + folder.read('DATASHEET.md')).not.toMatch(/team@|gone/);
  await folder.ok('check', '--strict');
});

test('withhold, redact and restore between two commits leave one true erratum', async () => {
  const folder = dataset([record(1, { repo: 'a/x', note: ADDRESS }), record(2)], 'promises: { appendOnly: true }\n');
  await folder.commit().ok('withhold', '--project', 'a/x');
  await folder.ok('redact', ADDRESS);
  await folder.ok('withhold', '--restore');
  expect(folder.read('DATASHEET.md')).toContain('replaced with `[redacted]`. (1 record)');
  expect(folder.read('DATASHEET.md')).not.toContain('withheld');
});

test('the side table is redacted, and the datasheet then finds no address', async () => {
  const files = { 'p.csv': `name,contact\nacme/widget,${ADDRESS}\n` };
  const folder = dataset([record(1)], 'projects: { from: p.csv, key: name }\n', files);
  await folder.ok('redact', ADDRESS);
  expect(folder.read('p.csv')).toBe('name,contact\nacme/widget,[redacted]\n');
  expect(folder.read('DATASHEET.md')).toContain('every text value found none');
});
