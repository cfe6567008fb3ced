import { gzipSync } from 'node:zlib';
import { Zstd } from '@hpcc-js/wasm-zstd';
import deprecated from 'spdx-license-ids/deprecated.json' with { type: 'json' };
import current from 'spdx-license-ids/index.json' with { type: 'json' };
import { beforeAll, describe, expect, test } from 'vitest';
import { exportCitation } from '../../src/datasheet/exports/citation-file.ts';
import { exported, parquet } from '../support/exported.ts';
import { Folder, jsonLines } from '../support/folder.ts';
import { loadExports } from '../support/loaders.ts';

// These need PyPI, so `npm run test:exports` runs them and `npm test` does not.

const zstd = await Zstd.load();
const BIG = '9007199254740993';
const nested = [
  {
    id: 'a',
    n: 1,
    meta: { size: 1, deep: { on: true }, parts: [{ x: 'p' }, { x: 'q' }] },
    turns: [{ say: 'hi', to: ['u'] }, { say: 'yo' }],
  },
  { id: 'b', n: 2, meta: { size: 2 }, turns: [], note: 'only here', tags: ['t'], '2 "odd".name': 0.5, where: 'w' },
  { id: 'c', n: 3, meta: null, created_at: '2024-03-14T10:00:00Z' },
];
const flat = [{ id: 'a' }, { id: 'b' }, { id: 'c' }];
const [a, b, c] = nested.map((record) => [record]);
const table = (sign) => `id,n,x,on\na,1,0.5,true\nb,2,,false\nc,3,2,true\n`.replaceAll(',', sign);
const withIds = (more) => flat.map((record, index) => ({ ...record, ...more[index] }));
const alike = flat.map((record, size) => ({ ...record, meta: { size }, turns: [{ say: 'hi' }] }));
const one = (name, content, more = '') => ({
  files: { [name]: content },
  config: `corpus: ${JSON.stringify(name)}\n${more}`,
});
const structSchema = [
  { name: 'root', num_children: 3 },
  { name: 'id', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
  { name: 'seen', type: 'INT64', converted_type: 'TIMESTAMP_MILLIS', repetition_type: 'OPTIONAL' },
  { name: 'meta', num_children: 1, repetition_type: 'OPTIONAL' },
  { name: 'size', type: 'INT64', repetition_type: 'OPTIONAL' },
];
const many = (count, record) => Array.from({ length: count }, (_, index) => ({ id: `n${index}`, ...record }));
const long = [...many(170, { text: 'x '.repeat(2 ** 15) }), ...withIds([{ late: 1 }])];
const rows = [...many(10_000, { n: 1 }), ...withIds([{ n: 'text' }, { n: 1.5 }, { n: 2 }])];

/**
 * Each corpus has the records a, b and c, unless `ids` lists others. `croissant` and `huggingface` give words from the
 * warning where that loader cannot read everything; null leaves that export off.
 */
const CASES = {
  'JSON Lines': one('a.jsonl', nested),
  'gzipped JSON Lines': one('a.jsonl.gz', gzipSync(jsonLines(nested))),
  'a JSON array': one('a.json', JSON.stringify(nested, null, 2)),
  'a JSON array whose records all have an object': one('a.json', JSON.stringify(alike)),
  'a list in a JSON object whose records all have one': one(
    'a.json',
    JSON.stringify({ data: alike }),
    'jsonRecords: data',
  ),
  'a table by column with objects': {
    ...one(
      'a.json',
      '{"id":{"0":"a","1":"b","2":"c"},"m":{"0":{"x":1},"1":{"x":2},"2":{"x":3}}}',
      'jsonRecords: byColumn',
    ),
    huggingface: null,
  },
  'files that are named for splits': {
    files: { 'd/test.jsonl': a, 'd/my_dev.jsonl': b, 'd/more.jsonl': c },
    config: 'corpus: d/*.jsonl',
  },
  'a list in a JSON object': one('a.json', JSON.stringify({ version: 1, data: nested }, null, 2), 'jsonRecords: data'),
  'records keyed by id': {
    ...one('a.json', JSON.stringify({ x: a[0], y: b[0], z: c[0] }), 'jsonRecords: byId'),
    huggingface: null,
  },
  'a table by column': {
    ...one('a.json', '{"id":{"0":"a","1":"b","2":"c"},"n":{"0":1,"1":null,"2":3}}', 'jsonRecords: byColumn'),
    huggingface: null,
  },
  'a file for each record': {
    files: Object.fromEntries(nested.map((record) => [`d/${record.id}.json`, JSON.stringify(record, null, 2)])),
    config: 'corpus: d/*.json\njsonRecords: one',
  },
  CSV: one('a.csv', table(',')),
  TSV: one('a.tsv', table('\t')),
  'CSV with tabs': one('a.csv', table('\t')),
  'CSV with a byte-order mark, an index and spaces': one('a.csv', '\uFEFF,id, n\r\n0,a, 1\r\n1,b, 2\r\n2,c, 3\r\n'),
  Parquet: one(
    'a.parquet',
    parquet(
      {
        id: ['a', 'b', 'c'],
        seen: [new Date(0), null, new Date(1)],
        meta: [{ size: BigInt(BIG) }, { size: 1n }, { size: 2n }],
      },
      structSchema,
    ),
  ),
  'a large integer': one('a.jsonl', `{"id":"a","n":${BIG}}\n{"id":"b","n":1}\n{"id":"c","n":2}\n`),
  'columns named as dates': one(
    'a.jsonl',
    withIds([
      {
        run_time: 3,
        end_time: 1710410400,
        seen_at: 'home',
        made_at: 'March 3, 2020',
        sent_at: '1710410400',
        left_at: '',
        mixed: 1,
      },
      {
        run_time: 1710410400,
        seen_at: '2024-03-14',
        made_at: '2020/03/04',
        left_at: '2024-03-14T10:00:00.5+02:00',
        mixed: 'x',
      },
    ]),
  ),
  'a brace glob, an empty file and odd names': {
    files: { 'd/a[1].jsonl': a, 'd/b c.jsonl': b, 'e/c.jsonl': c, 'e/empty.jsonl': '' },
    config: 'corpus: "{d,e}/*.jsonl"',
  },
  'a plain glob': { files: { 'd/a.jsonl': a, 'd/e/b.jsonl': b, 'd/c.jsonl': c }, config: 'corpus: d/**/*.jsonl' },
  'splits and a set whose fields differ': {
    files: { 'a.jsonl': a, 'b.jsonl': b, 'c.json': JSON.stringify(c) },
    config: 'corpus: { all: a.jsonl, held-out: b.jsonl }\nsets: { default: { corpus: c.json } }',
  },
  'files whose types differ': {
    files: {
      'd/a.jsonl': [{ id: 'a', v: 1, w: 1, l: [], o: {} }],
      'd/b.json': '[{"id":"b","v":"x","w":0.5,"l":["x"]}]',
      'd/c.jsonl': [{ id: 'c', v: true }],
    },
    config: 'corpus: d/*',
  },
  'CSV files whose types differ': {
    files: { 'd/a.csv': 'id,v,w\na,1,1\n', 'd/b.csv': 'id,v,w\nb,x,\nc,,2\n' },
    config: 'corpus: d/*.csv',
  },
  'a field that first appears after 10 MiB': { ...one('a.jsonl', long), ids: long.map(({ id }) => id) },
  'a type that changes after 10,000 rows': {
    ...one('a.csv', `id,n\n${rows.map(({ id, n }) => `${id},${n}\n`).join('')}`),
    ids: rows.map(({ id }) => id),
    croissant: null,
  },
  'a Hive partition': {
    files: { 'd/kind=x/0.parquet': parquet({ id: ['a', 'b'] }), 'd/kind=y/0.parquet': parquet({ id: ['c'] }) },
    config: 'corpus: d/*/*.parquet',
    huggingface: "folder's name",
  },
  'one Hive partition': { ...one('kind=x/0.parquet', parquet({ id: ['a', 'b', 'c'] })), huggingface: null },
  'semicolon CSV': { ...one('a.csv', table(';')), croissant: 'separates' },
  'CSV under a title': { ...one('a.csv', `My table,,,\n\n${table(',')}`), croissant: 'first row' },
  'TSV with a plain quote': { ...one('a.tsv', 'id\tv\na\t"x\nb\ty\nc\tz\n'), croissant: 'quotes' },
  'CSV with a repeated header': {
    ...one('a.csv', 'id,n\na,1\nid,n\nb,2\nc,3\n'),
    croissant: 'repeated',
    huggingface: 'repeated',
  },
  zstd: { ...one('a.jsonl.zst', Buffer.from(zstd.compress(Buffer.from(jsonLines(nested))))), croissant: 'zstd' },
  'JSON Lines with a byte-order mark': { ...one('a.jsonl', `\uFEFF${jsonLines(flat)}`), croissant: 'byte-order' },
  'a JSON array with a byte-order mark': one('a.json', `\uFEFF${JSON.stringify(flat)}`),
  'an unusual extension': { ...one('a.jsonlines', flat), huggingface: 'extension' },
  'an extension in capitals': { ...one('a.CSV', table(',')), huggingface: 'extension' },
  'a set in another format': {
    files: { 'a.jsonl': a, 'b.csv': 'id,n\nb,1\nc,2\n' },
    config: 'corpus: a.jsonl\nsets: { more: { corpus: b.csv } }',
    huggingface: 'one format',
  },
  'CSV files whose columns differ': {
    files: { 'd/a.csv': 'id,v\na,1\n', 'd/b.csv': 'id,w\nb,x\nc,y\n' },
    config: 'corpus: d/*.csv',
    huggingface: 'same columns',
  },
  'Parquet files whose columns differ': {
    files: { 'd/a.parquet': parquet({ id: ['a'] }), 'd/b.parquet': parquet({ id: ['b', 'c'], n: [1, 2] }) },
    config: 'corpus: d/*.parquet',
    huggingface: 'same columns',
  },
  'a lone surrogate in a name': {
    ...one('a.jsonl', withIds([{ '\ud800': 1 }])),
    croissant: 'surrogate',
    huggingface: 'surrogate',
  },
  'an integer of over 64 bits': {
    ...one('a.jsonl', `{"id":"a","n":${BIG}00000}\n{"id":"b"}\n{"id":"c"}\n`),
    croissant: '64 bits',
    huggingface: '64 bits',
  },
  'a lone surrogate in a text': {
    ...one('a.jsonl', withIds([{ v: 'x\udc00y' }])),
    croissant: 'surrogate',
    huggingface: 'surrogate',
  },
  'a record of 1 MiB': { ...one('a.jsonl', withIds([{ text: 'x '.repeat(2 ** 19) }])), huggingface: 'million' },
  'objects mixed with text': { ...one('a.jsonl', withIds([{ v: { x: 1 } }, { v: 'x' }])), croissant: 'mixes' },
};

/** The cases in which the warned-of loader still gives every record, but without one of its fields. */
const LOSES_A_FIELD = {
  croissant: ['objects mixed with text', 'a lone surrogate in a name'],
  huggingface: ['a Hive partition'],
};
const LICENSES = [...current, ...deprecated, 'openrail', 'MIT OR Apache-2.0', 'LicenseRef-mine'];

const results = new Map();
let citations = [];

function citationFolder(license) {
  const view = { dataset: { name: 'A', license }, page: { corpus: [] }, records: 1, projects: null };
  return new Folder(exportCitation({ view, config: { dataset: {} } }).files);
}

beforeAll(async () => {
  const built = [];
  for (const [name, { files, config, croissant, huggingface }] of Object.entries(CASES)) {
    const outputs = `croissant: ${croissant !== null}, huggingface: ${huggingface !== null}`;
    const folder = exported(files, config, outputs);
    built.push({ name, folder, report: await folder.json('build', '--offline') });
  }
  const loaded = await loadExports([...built.map(({ folder }) => folder), ...LICENSES.map(citationFolder)]);
  for (const [index, { name, report }] of built.entries()) results.set(name, { report, ...loaded[index] });
  citations = loaded.slice(built.length);
}, 600_000);

const LOADERS = {
  croissant: {
    file: 'croissant.json',
    ids: (sets) => Object.entries(sets).flatMap(([set, records]) => records.map((record) => record[`${set}/id`])),
  },
  huggingface: {
    file: 'README.md',
    ids: (configs) =>
      Object.values(configs)
        .flatMap(Object.values)
        .flat()
        .map(({ id }) => id),
  },
};

describe.each(Object.entries(LOADERS))('%s', (output, loader) => {
  const cases = Object.entries(CASES).map(([name, { ids = ['a', 'b', 'c'], [output]: warning }]) => ({
    name,
    ids,
    warning,
  }));
  const outcome = (name) => {
    const { report, [loader.file]: result } = results.get(name);
    expect(report.exit, JSON.stringify(report.findings)).toBe(0);
    const warnings = report.findings.map(({ message }) => message).filter((text) => text.includes(`outputs.${output}`));
    return { warnings, found: result.error ?? loader.ids(result.loaded).sort() };
  };

  test.each(cases.filter(({ warning }) => warning === undefined))('loads every record of $name', ({ name, ids }) => {
    expect(outcome(name)).toEqual({ warnings: [], found: ids.toSorted() });
  });

  test.each(cases.filter(({ warning }) => warning))('is rightly warned of for $name', ({ name, ids, warning }) => {
    const { warnings, found } = outcome(name);
    expect(warnings).toEqual([expect.stringContaining(warning)]);
    if (LOSES_A_FIELD[output].includes(name)) expect(found).toEqual(ids);
    else expect(found).not.toEqual(ids);
  });
});

describe('the values', () => {
  const croissant = (name) => results.get(name)['croissant.json'].loaded.records;
  const card = (name) => results.get(name)['README.md'].loaded.default;

  test.each(['JSON Lines', 'a JSON array', 'a list in a JSON object', 'records keyed by id', 'a file for each record'])(
    'mlcroissant gives the nested and optional values of %s',
    (name) => {
      expect(croissant(name)).toMatchObject([
        {
          'records/meta': { 'records/meta/size': 1, 'records/meta/deep/on': true, 'records/meta/parts/x': ['p', 'q'] },
          'records/turns': [
            { 'records/turns/say': 'hi', 'records/turns/to': ['u'] },
            { 'records/turns/say': 'yo', 'records/turns/to': null },
          ],
          'records/note': null,
        },
        { 'records/note': 'only here', 'records/tags': ['t'], 'records/2%20%22odd%22.name': 0.5, 'records/where': 'w' },
        { 'records/n': 3, 'records/created_at': '2024-03-14' },
      ]);
    },
  );

  test('mlcroissant gives the objects that every record of a JSON array has', () => {
    expect(croissant('a JSON array whose records all have an object')[2]).toEqual({
      'records/id': 'c',
      'records/meta': { 'records/meta/size': 2 },
      'records/turns': [{ 'records/turns/say': 'hi' }],
    });
  });

  test("load_dataset gives the splits that the files' names say", () => {
    expect(card('files that are named for splits')).toMatchObject({ test: a, validation: b, train: [{ id: 'c' }] });
  });

  test('mlcroissant gives 2^53+1 exactly', () => {
    expect(croissant('a large integer')[0]['records/n']).toBe(`${BIG}n`);
    expect(croissant('Parquet')[0]['records/meta']).toEqual({ 'records/meta/size': `${BIG}n` });
  });

  test("mlcroissant gives a partition's column", () => {
    expect(croissant('a Hive partition').map((record) => record['records/kind'])).toEqual(['x', 'x', 'y']);
    expect(croissant('one Hive partition')[0]['records/kind']).toBe('x');
  });

  test.each(['semicolon CSV', 'CSV under a title', 'CSV with tabs'])('load_dataset gives the columns of %s', (name) => {
    expect(card(name).train[0]).toEqual({ id: 'a', n: 1, x: 0.5, on: true });
  });

  test('load_dataset gives the fields that only a later split has', () => {
    expect(card('splits and a set whose fields differ')).toMatchObject({ all_records: a, held_out: b });
  });
});

test('cffconvert accepts the citation file for every licence', () => {
  const rejected = LICENSES.filter((_, index) => citations[index]['CITATION.cff'].loaded !== true);
  expect(rejected).toEqual([]);
});

test('the readers accept people, organisations and a DOI', async () => {
  const authors = [
    'The Widget Lab',
    { name: 'Given van der Family Jr.', orcid: '0000-0002-1825-0097', affiliation: 'Example University' },
    { name: 'Mononym', orcid: '0000-0002-1694-233X' },
    { name: '{Widget Works}', affiliation: 'Example University' },
  ];
  const folders = ['10.5555/a_1', '10.5555/a+b#c'].map((doi) =>
    exported(
      { 'oracles.jsonl': flat },
      `dataset: ${JSON.stringify({ name: 'Widgets', doi, authors })}`,
      'croissant: true, huggingface: true, citation: true',
    ),
  );
  for (const folder of folders) await folder.ok('build');
  for (const { credits, ...files } of await loadExports(folders)) {
    expect(Object.values(files).map(({ error }) => error)).toEqual([undefined, undefined, undefined]);
    const { apa, creators, citeAs, card } = credits.loaded;
    expect(apa).toMatch(/^The Widget Lab, van der Family Jr\. G\., Mononym, Widget Works/);
    expect(creators).toEqual([
      ['Organization', 'The Widget Lab'],
      ['Person', 'Given van der Family Jr.'],
      ['Person', 'Mononym'],
      ['Organization', 'Widget Works'],
    ]);
    expect(citeAs).toMatch(/^@misc\{widgets,/);
    expect(card).toContain(citeAs);
  }
});
