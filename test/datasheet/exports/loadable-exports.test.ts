import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { exportCitation } from '../../../src/datasheet/exports/citation-file.ts';
import { withLicense } from '../../../src/datasheet/exports/huggingface/license.ts';
import { exported, parquet } from '../../support/exported.ts';

// test/end-to-end/load-exports.test.ts shows that the real loaders read what these tests expect.

const configsOf = (folder) => parse(folder.read('README.md').split('---')[1]).configs;

async function croissantOf(files, config) {
  const folder = exported(files, config, 'croissant: true');
  const { exit, findings } = await folder.json('build');
  expect(exit).toBe(0);
  const croissant = JSON.parse(folder.read('croissant.json'));
  const fields = Object.fromEntries(croissant.recordSet[0].field.map((field) => [field.name, field]));
  return { folder, croissant, fields, findings };
}

describe('Croissant', () => {
  test('has integers, the fields of objects and both specifications, and the figure keeps its types', async () => {
    const corpus = '{"n":9007199254740993,"x":1,"meta":{"a":{"b":true}},"turns":[{"say":"hi"}]}\n{"n":1,"x":0.5}\n';
    const { folder, croissant, fields } = await croissantOf({ 'a.jsonl': corpus }, 'corpus: a.jsonl');
    expect(croissant.conformsTo).toEqual([
      'http://mlcommons.org/croissant/1.0',
      'http://mlcommons.org/croissant/RAI/1.0',
    ]);
    expect(fields).toMatchObject({
      n: { dataType: 'sc:Integer' },
      x: { dataType: 'sc:Float' },
      meta: {
        subField: [
          { dataType: 'sc:Boolean', source: { extract: { column: 'meta' }, transform: [{ jsonPath: '$.a.b' }] } },
        ],
      },
      turns: { repeated: true, subField: [{ name: 'turns.say', dataType: 'sc:Text' }] },
    });
    expect((await folder.json('figures')).fields.find(({ value }) => value === 'n').types).toEqual(['number']);
  });

  test('reads an optional key of a JSON array from the whole record', async () => {
    const { fields } = await croissantOf({ 'a.json': '[{"id":"a"},{"id":"b","2nd":1}]' }, 'corpus: a.json');
    expect(fields['2nd'].source).toMatchObject({ extract: { jsonPath: '$[*]' }, transform: [{ jsonPath: '$."2nd"' }] });
  });

  test("reads a partition's column from the path", async () => {
    const { fields } = await croissantOf({ 'd/kind=x/0.parquet': parquet({ id: ['a'] }) }, 'corpus: d/*/*.parquet');
    const { extract, transform } = fields.kind.source;
    expect(extract).toEqual({ fileProperty: 'fullpath' });
    expect(new RegExp(transform[0].regex).exec('d/kind=x/0.parquet')[1]).toBe('x');
  });

  test('has a record set for each group of files with the same columns', async () => {
    const files = { 'd/a.jsonl': [{ id: 'a' }], 'd/b.jsonl': [{ id: 'b', n: 1 }], 'd/c.jsonl': [{ id: 'c' }] };
    const { croissant } = await croissantOf(files, 'corpus: d/*.jsonl');
    expect(croissant.recordSet.map(({ name }) => name)).toEqual(['records', 'records_2']);
    expect(croissant.distribution.at(-1).includes).toEqual(['d/a.jsonl', 'd/c.jsonl']);
  });

  test.each([
    ['a lone surrogate', { '\ud800': 1 }],
    ['an address', { 'jane@corp.io': 1 }],
    ['an address inside an object', { by: { 'jane@corp.io': 1 } }],
  ])('leaves out a name with %s, and says so', async (_, more) => {
    const { folder, fields, findings } = await croissantOf({ 'a.jsonl': [{ id: 'a', ...more }] }, 'corpus: a.jsonl');
    expect(Object.keys(fields)).toEqual(['id']);
    expect(folder.read('croissant.json')).not.toContain('jane@');
    expect(findings).toMatchObject([{ code: 'export-not-loadable', message: expect.stringContaining('leaves out') }]);
  });
});

describe('the Hugging Face card', () => {
  const card = (files, config) => exported(files, config, 'huggingface: true');

  test('lists the files of a brace glob, renames the split `all`, and declares the columns', async () => {
    const files = { 'a.jsonl': [{ id: 'a' }], 'b[1].jsonl': [{ id: 'b', n: [1] }] };
    const folder = card(files, 'corpus: { all: "{a,b*}.jsonl" }');
    await folder.ok('build');
    expect(configsOf(folder)).toEqual([
      {
        config_name: 'default',
        data_files: [{ split: 'all_records', path: ['a.jsonl', 'b[[]1].jsonl'] }],
        features: [
          { name: 'id', dtype: 'string' },
          { name: 'n', list: { dtype: 'int64' } },
        ],
      },
    ]);
    await folder.write({ 'a.jsonl': [{ id: 'a', on: true }] }).ok('build');
    expect(configsOf(folder)[0].features).toHaveLength(3);
    await folder
      .replace('README.md', / *# Computed.*\n/, '')
      .replace('README.md', 'bool', 'string')
      .ok('check');
  });

  test("follows a CSV file's separator", async () => {
    const folder = card({ 'a.csv': 'id;n\na;1\n' }, 'corpus: a.csv');
    await folder.ok('build');
    expect(configsOf(folder)[0].sep).toBe(';');
    await folder.write({ 'a.csv': 'id,n\na,1\n' }).ok('build');
    expect(configsOf(folder)[0]).not.toHaveProperty('sep');
  });

  test('says why a set in another format will not load', async () => {
    const folder = card(
      { 'a.jsonl': [{ id: 'a' }], 'b.csv': 'id,n\nb,1\n' },
      'corpus: a.jsonl\nsets: { b: { corpus: b.csv } }',
    );
    expect(await folder.json('build')).toMatchObject({
      exit: 0,
      findings: [{ code: 'export-not-loadable', file: 'b.csv' }],
    });
  });

  test.each([
    ['its comment', (folder) => folder.delete('datasheet.lock.json')],
    ['the lock', (folder) => folder.replace('README.md', / # datasheet.*/, '')],
  ])("drops a deleted set's config, known by %s, and keeps the user's", async (_, forget) => {
    const sets = 'sets: { hard-ones: { corpus: b.jsonl } }';
    const readme = '---\nconfigs:\n- config_name: mine # Ours\n  data_files: b.jsonl\n---\n';
    const folder = card(
      { 'a.jsonl': [{ id: 'a' }], 'b.jsonl': [{ id: 'b' }], 'README.md': readme },
      `corpus: a.jsonl\n${sets}`,
    );
    await folder.ok('build');
    expect(configsOf(folder).map(({ config_name }) => config_name)).toEqual(['default', 'hard_ones', 'mine']);
    forget(folder).replace('datasheet.yaml', sets, '');
    expect((await folder.json('check')).findings).toContainEqual(
      expect.objectContaining({ code: 'drift', file: 'README.md' }),
    );
    await folder.ok('build');
    expect(configsOf(folder).map(({ config_name }) => config_name)).toEqual(['default', 'mine']);
    expect(folder.read('README.md')).toContain('mine # Ours');
  });

  test.each([
    ['openrail', 'openrail'],
    ['OpenRAIL++', 'openrail++'],
    ['CDLA-Permissive-2.0', 'cdla-permissive-2.0'],
    ['GFDL-1.3-or-later', 'gfdl'],
    ['MIT OR ISC', 'other'],
  ])("gives %s as the Hub's %s", (license, id) => {
    expect(withLicense('', license).split('\n')[0]).toBe(`license: ${id}`);
  });
});

test('the citation links to a licence that its format does not list', () => {
  const view = {
    dataset: { name: 'A', license: 'CDLA-Permissive-2.0' },
    page: { corpus: [] },
    records: 1,
    projects: null,
  };
  const citation = parse(exportCitation({ view, config: { dataset: {} } }).files['CITATION.cff']);
  expect(citation).not.toHaveProperty('license');
  expect(citation['license-url']).toBe('https://spdx.org/licenses/CDLA-Permissive-2.0.html');
});
