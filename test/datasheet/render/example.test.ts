import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { cacheFolder } from '../../../src/dataset/storage/cache/folders.ts';
import { excerptOf } from '../../../src/datasheet/figures/compute/excerpt.ts';
import { parquet } from '../../support/exported.ts';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';

const ON = 'outputs: { huggingface: true }\npromises: { unique: false }\n';
const shown = (folder, file = 'README.md') => JSON.parse(/^`+json\n(.*?)\n`+$/ms.exec(folder.read(file))[1]);
const many = Array.from({ length: 40 }, (_, n) => record(n, { repo: `owner${n}/name`, text: `<secret ${n}>` }));

async function built(records, config = ON, files = {}, countOptions?) {
  const folder = Object.assign(dataset(records, config, files), { countOptions });
  await folder.ok('build');
  return folder;
}

describe('the choice', () => {
  test.each([
    ['ids', (n) => ({ id: `r${n}`, text: 't' })],
    ['no ids', (n) => ({ n: `r${n}`, text: 't' })],
    ['one id for all', (n) => ({ id: 'same', text: `r${n}` })],
  ])('is the same in any order, layout and format, with %s', async (_, make) => {
    const rows = Array.from({ length: 30 }, (_, n) => make(n));
    const names = Object.keys(rows[0]);
    const expected = shown(await built(rows));
    expect(rows).toContainEqual(expected);
    const layouts = [
      { 'data/a.jsonl': rows.toReversed() },
      { 'data/a.jsonl': rows.slice(20), 'data/b.jsonl': rows.slice(10, 20), 'data/c.jsonl': rows.slice(0, 10) },
      { 'data/a.jsonl.gz': gzipSync(jsonLines(rows)) },
      { 'data/a.json': JSON.stringify(rows) },
      { 'data/a.csv': [names, ...rows.map(Object.values)].join('\n') },
      { 'data/a.parquet': parquet(Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]))) },
    ];
    for (const [index, files] of layouts.entries())
      expect(shown(await built([], `${ON}corpus: data/*`, files, { threads: index < 2 ? 1 : 0 }))).toEqual(expected);
  });

  test('survives an append, and follows an edit of its record', async () => {
    const folder = await built(many);
    const before = shown(folder);
    await folder.append(record(99)).replace('oracles.jsonl', before.text, 'edited').ok('build');
    expect(shown(folder)).toEqual({ ...before, text: 'edited' });
  });

  test("does not depend on a table's line ends, or fail on its day-first dates", async () => {
    const table = 'id,date,text\na,01/02/2024,"x\ny"\nb,25/02/2024,"x\ny"\n';
    for (const text of [table, table.replaceAll('\n', '\r\n')])
      expect(shown(await built([], `${ON}corpus: a.csv`, { 'a.csv': text })).text).toBe('x\ny');
  });
});

describe('the excerpt', () => {
  const excerpt = (fields) => JSON.parse(excerptOf(fields));

  test('masks an address that the cut would divide, and one in a name', () => {
    const text = excerptOf({ text: `${'x '.repeat(73)}someone@gmail.com and more words`, 'other@gmail.com': 1 });
    expect(text).not.toMatch(/someone|other|@/);
    expect(text.match(/\[email\]/g)).toHaveLength(2);
  });

  test.each(['😀', 'e\u0301', '👩‍👩‍👧', '🇳🇿', '👍🏽'])('never cuts inside %s', (character) => {
    for (let lead = 0; lead < 9; lead++)
      expect(excerpt({ text: 'x'.repeat(lead) + character.repeat(200) }).text).toMatch(
        new RegExp(`^x*(${character})+…$`, 'u'),
      );
  });

  test('says how much of a list or an object is left out', () => {
    expect(excerpt({ list: [1, 2, 3, 4, 5], a: { b: { c: { d: { e: { f: 1 } } } } }, none: [] })).toEqual({
      list: [1, 2, 3, '… 2 more items'],
      a: { b: { c: { d: { e: { '…': '… 1 field' } } } } },
      none: [],
    });
  });

  test('keeps a wide and deep record within 60 lines, and a large integer exact', () => {
    const wide = (item) => Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`k${n}`, item]));
    const text = excerptOf({ big: 2n ** 53n + 1n, ...wide(wide([wide(1)])) });
    expect(text.split('\n').length).toBeLessThanOrEqual(60);
    expect(text).toMatch(/"big": 9007199254740993,[\s\S]*"… 61 more fields"/);
  });
});

test("a record's text cannot break the card or the datasheet, on any build", async () => {
  const fields = {
    fence: '\n```\n````\n~~~',
    close: '--> <!-- /datasheet -->',
    template: '<!-- {{records}}',
    hidden: '\u202Eb\u0000\u009B\u2028\uFDD00\uFDD1\u{E0041}',
    open: '<!-- datasheet x',
  };
  const folder = await built([fields], ON, { 'answers.md': '## Composition\n\nHere: {{> example bare=true}}\n' });
  expect([shown(folder), shown(folder, 'DATASHEET.md')]).toEqual([fields, fields]);
  expect(folder.read('README.md')).toMatch(/^[ -~\n…—]*$/);
  await folder.ok('check', '--strict');
});

test('the datasheet has no example unless it is placed', async () => {
  const folder = await built(many, 'external: true\nomit: [example]');
  expect(JSON.stringify({ ...folder.contents(), 'oracles.jsonl': '' })).not.toContain('secret');
});

test('a staged check uses the staged record', async () => {
  const folder = (await built(many)).commit();
  await folder.replace('oracles.jsonl', shown(folder).text, 'edited').ok('check', '--staged');
  folder.git('add', '-A');
  const { findings } = await folder.json('check', '--staged');
  expect(findings).toContainEqual(expect.objectContaining({ code: 'drift', file: 'README.md' }));
});

describe('an absent external corpus', () => {
  test('keeps its example', async () => {
    const folder = await built(many, `${ON}external: true`);
    const before = shown(folder);
    await folder.delete('oracles.jsonl').ok('check', '--strict');
    await folder.delete('README.md').ok('build');
    expect(shown(folder)).toEqual(before);
  });

  test('says so if the lock has none', async () => {
    const folder = await built(many, `${ON}external: true`, { 'README.md': '# A\n' });
    const { all } = await folder.delete('oracles.jsonl').delete('README.md').ok('build');
    expect(all).toContain('The example record is left out');
    expect(folder.read('README.md')).not.toContain('**Example');
  });
});

test.each([['remove'], ['withhold', '--project']])('%s leaves nothing of the example record', async (...command) => {
  const folder = await built(many, `${ON}external: true`);
  const { repo, text } = shown(folder);
  const holders = () =>
    [folder, new Folder({}, cacheFolder('counts'))].flatMap((each) =>
      each.list().filter((path) => {
        const bytes = each.bytes(path);
        return !path.startsWith('.withheld') && (bytes.includes(text) || bytes.includes(text, 'utf16le'));
      }),
    );
  expect(holders().length).toBeGreaterThan(3);
  await folder.ok(...command, repo);
  expect(holders()).toEqual([]);
  expect(many).toContainEqual(shown(folder));
});

test('`redact` reaches the example', async () => {
  const folder = await built([record(1, { text: 'By someone@gmail.com.' })]);
  expect(shown(folder).text).toBe('By [email].');
  await folder.ok('redact', 'someone@gmail.com');
  expect(shown(folder).text).toBe('By [redacted].');
});
