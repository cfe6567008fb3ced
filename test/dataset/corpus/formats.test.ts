import { gunzipSync, gzipSync } from 'node:zlib';
import { Zstd } from '@hpcc-js/wasm-zstd';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { eachPiece, openCorpusFile } from '../../../src/dataset/corpus/open.ts';
import { DatasheetError } from '../../../src/dataset/text/failure.ts';
import { Folder, jsonLines, NO_TEXTS } from '../../support/folder.ts';

const zstd = await Zstd.load();
const records = [
  { id: 'r1', repo: 'café/x', license: 'MIT', date: '2024-03-14', note: 'a, "b";\nc' },
  { id: 'r2', repo: 'b/y', license: 'GPL-3.0-only', date: '2023-01-02', note: '' },
  { id: 'r3', repo: 'café/x', license: 'MIT', date: '2022-01-01', note: 'team@widget-host.org' },
];
const cell = (text) => (/[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const table = (sign, rows = records) =>
  [Object.keys(records[0]), ...rows.map(Object.values)].map((row) => `${row.map(cell).join(sign)}\n`).join('');
const parquet = (columns, options = {}) =>
  Buffer.from(
    parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })), ...options }),
  );
const columns = Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((each) => each[name])]));
const [csv, lines] = [table(','), jsonLines(records)];
const stored = (name, content, config = '') =>
  new Folder({ [name]: content, 'datasheet.yaml': `corpus: ${name}\n${NO_TEXTS}${config}` });

const TEXT_FORMATS = {
  'a.jsonl': lines,
  'lines.json': lines,
  'array.json': JSON.stringify(records),
  'pretty.JSON': `\uFEFF${JSON.stringify(records, null, 2).replaceAll('\n', '\r\n')}\r\n`,
  'a.csv': csv,
  'A.TSV': table('\t'),
  'titled.csv': `\uFEFFOur bugs;;\n\n${table(';')}\n`,
};
const FORMATS = {
  ...TEXT_FORMATS,
  'a.jsonl.gz': Buffer.concat([gzipSync(lines.slice(0, 50)), gzipSync(lines.slice(50))]),
  'a.csv.GZ': gzipSync(csv),
  'a.json.zst': Buffer.from(zstd.compress(Buffer.from(JSON.stringify(records)))),
  'a.parquet': parquet(columns, { rowGroupSize: 2 }),
  'zstd.parquet': parquet(columns, { codec: 'ZSTD', compressors: { ZSTD: (bytes) => zstd.compress(bytes).slice() } }),
};

async function read(name, chunks) {
  const source = {
    open: async () =>
      (async function* () {
        yield* chunks;
      })(),
  };
  const pieces = [];
  for await (const piece of eachPiece(await openCorpusFile(source, name, {}))) if (piece.fields) pieces.push(piece);
  return pieces;
}
const fieldsOf = async (name, text) => (await read(name, [Buffer.from(text)])).map(({ fields }) => fields);

describe.each(Object.entries(FORMATS))('%s', (name, content) => {
  const bytes = Buffer.from(content);

  test('gives the same figures as JSON Lines, from the work tree and from the index', async () => {
    const folder = stored(name, content, '  allow: any');
    expect(await folder.json('figures')).toEqual(await stored('a.jsonl', lines).json('figures'));
    await folder.ok('build');
    await folder.commit().ok('check', '--staged');
  });

  test('gives the same records and lines in chunks of any size', async () => {
    const placed = (pieces) => pieces.map(({ line, fields }) => [line, fields]);
    const whole = placed(await read(name, [bytes]));
    for (const size of [1, 2, 7, 64]) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      expect(placed(await read(name, chunks))).toEqual(whole);
    }
  });

  test('when damaged, is read or refused, and never crashes or hangs', async () => {
    const damage = fc.tuple(fc.nat(bytes.length - 1), fc.nat(12), fc.uint8Array({ maxLength: 3 }));
    let refused = 0;
    await fc.assert(
      fc.asyncProperty(damage, async ([at, cut, added]) => {
        await read(name, [Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)])]).catch((error) => {
          expect(error).toBeInstanceOf(DatasheetError);
          expect(error.file).toBe(name);
          refused++;
        });
      }),
      { numRuns: 100 },
    );
    expect(refused).toBeGreaterThan(20);
  });
});

describe('a table as it is saved', () => {
  const plain = records.map((each) => ({ ...each, note: 'n' }));
  const clean = table(',', plain);

  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['mixed line ends, and none at the end', clean.replace('\n', '\r\n').trim()],
    ['semicolons', table(';', plain)],
    ['tabs', table('\t', plain)],
    ['a sep= line', `sep=|\n${table('|', plain)}`],
    ['trailing separators', clean.replaceAll('\n', ',,\n')],
    ['trailing separators on the rows alone', clean.replaceAll('n\n', 'n,\n')],
    ['blank rows', `\n${clean.replaceAll('\n', '\n,,,,\n\n')}`],
    ['a title with a comma, and a note', `Bugs, 2024\nExported:,today,,,\n${clean}`],
    ['spaces round names', clean.replace(/^.*/, (header) => ` ${header.replaceAll(',', ' , ')}`)],
    ['every cell quoted, after a space', clean.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', ')],
    ['two files joined', clean.replace('r3', 'id,repo,license,date,note\nr3')],
  ])('%s', async (_, text) => {
    expect(await fieldsOf('a.csv', text)).toEqual(plain);
  });

  test.each([
    ['one column', 'name\na;b\nc\nd\n', [{ name: 'a;b' }, { name: 'c' }, { name: 'd' }]],
    [
      'decimal commas',
      'a;b\n1,5;2,5\n3,5;4\n',
      [
        { a: '1,5', b: '2,5' },
        { a: '3,5', b: '4' },
      ],
    ],
    ['a title as wide as the header', 'Bugs, all\n\nid,n\na,1\n', [{ id: 'a', n: '1' }]],
    ['the same with no blank row', '# Made, today\nid,repo\na,o/p\n', [{ id: 'a', repo: 'o/p' }]],
    [
      'indented code',
      'id,code\na,    return 1\nb,\treturn 2\nc, \n',
      [
        { id: 'a', code: '    return 1' },
        { id: 'b', code: '\treturn 2' },
        { id: 'c', code: ' ' },
      ],
    ],
    ['indented code in the first column', 'code;id\n  pass;a\n', [{ code: '  pass', id: 'a' }]],
    ['indented code under a spaced header', 'id, code, n\na,  pass,1\n', [{ id: 'a', code: '  pass', n: '1' }]],
    ['a space after every separator', 'id, code\na, pass\n', [{ id: 'a', code: 'pass' }]],
    ['pipes', 'id|n\na|1\n', [{ id: 'a', n: '1' }]],
    [
      'tabs and stray quotes',
      'id\tn\na\t"open\nb\t5"\n',
      [
        { id: 'a', n: '"open' },
        { id: 'b', n: '5"' },
      ],
    ],
    ["pandas's index", ',a\n0,x\n', [{ 'column 1': '0', a: 'x' }]],
  ])('%s', async (_, text, expected) => {
    expect(await fieldsOf('a.csv', text)).toEqual(expected);
  });
});

test.each([
  ['a.csv', 'id,a\r\n1,"x\r\ny"\r\n2,x,y\r\n3,x\r\n', 4, /3 cells.*quotes/],
  ['a.csv', 'id,a\n1,x\n2,x\nTotal\n', 4, /1 cell,/],
  ['a.csv', 'id,a\n1,x\n2,"x\n3,y\n', 3, /never closed/],
  ['a.csv', 'r1,o/p,MIT\nr2,o/q,MIT\n', 1, /no header/],
  ['a.tsv', 'id\ta\n0\t"x\ny"\n1\t"open\n2\t5"\n', 4, /swallow/],
  ['a.csv', 'id,a,a\n1,2,3\n', 1, /Two columns are named "a"/],
  ['a.csv', 'a,b\n1,2,3,4,5\n1,2,3,4,5\n', 1, /fewer cells/],
  ['a.csv', Buffer.from('id,a\n1,caf\xe9\n', 'latin1'), 2, /UTF-8/],
  ['a.csv', Buffer.from('\uFEFFid,a\n1,x\n', 'utf16le'), 1, /UTF-8/],
  ['a.csv', 'id,a\n', undefined, /no records/],
  ['a.json', '[\n{"a":1},\n\n{"a":\nx}\n]', 4, /not valid JSON/],
  ['a.json', '[\n{"a":1}\n{"a":2}\n]\n', 3, /comma is missing/],
  ['a.json', '[\n{"a":1},\n]\n\n', 3, /followed by a comma/],
  ['a.json', '[\n{"a":1},\n{"a":2', 3, /never closed/],
  ['a.json', '[{"a":1}]\n[{"a":2}]\n', 2, /follows the end/],
  ['a.json', '[{"a":1},{"a":2},{"date":"soon"}]', 1, /record 3 of the file/],
  ['a.jsonl', '{\n"a": 1\n}\n', 1, /several lines/],
  ['a.csv', 'id,a,n\nr1,x,1\nTotal,,1\n', 3, /total/],
  ['a.jsonl', '{"a":"NaN, ]"}\n{"a":NaN}\n', 2, /NaN and Infinity/],
  ['a.jsonl', "{'a': None}\n", 1, /Python/],
  ['a.jsonl', '{"a":1},\n', 1, /comma/],
  ['a.jsonl', '{"a":1}{"a":2}\n', 1, /share this line/],
  ['a.jsonl', '// Ours\n{"a":1}\n', 1, /comment/],
  ['a.json', '```json\n[{"a":1}]\n```\n', 1, /code fence/],
  ['a.json', '[]', undefined, /no records/],
  ['a.jsonl', `{"a":${'['.repeat(2e6)}`, 1, /256 levels/],
  ['a.jsonl.gz', gzipSync(lines).subarray(0, -9), undefined, /not whole gzip/],
  ['a.jsonl.zst', Buffer.from(zstd.compress(Buffer.from(lines))).subarray(0, -9), undefined, /not whole zstd/],
  ['a.parquet', csv, undefined, /not whole Parquet/],
  ['a.xlsx', 'PK', undefined, /Save the records as/],
])('%s, case %#, is refused with its line and cause', async (file, content, line, cause) => {
  const failure = await stored(file, content).failure('figures');
  expect([failure.file, failure.line, failure.message]).toEqual([file, line, expect.stringMatching(cause)]);
});

test('ids too long for a double stay apart, and Parquet timestamps are dates', async () => {
  expect(
    (await stored('a.jsonl', '{"id":9007199254740992}\n{"id":9007199254740993}\n').json('figures')).duplicates,
  ).toBe(0);
  const typed = parquet({ id: [2n ** 53n, 2n ** 53n + 1n], created_at: [new Date('2020-12-31T23:59:59Z'), null] });
  expect(await stored('a.parquet', typed).json('figures')).toMatchObject({
    duplicates: 0,
    dates: { first: '2020-12-31', undated: 1 },
  });
});

test("a partitioned Parquet table has its folders' columns", async () => {
  const folder = stored('license=MIT%20OR%20ISC/a.parquet.gzip', parquet({ id: ['a'] }));
  expect((await folder.json('figures')).byLicense).toMatchObject([{ value: 'MIT OR ISC' }]);
});

test('globs, lists and splits may mix formats, and name each file once', async () => {
  const folder = new Folder({
    'datasheet.yaml': 'corpus: { test: [t/*.csv, t/a.csv], dev: d.jsonl }',
    't/a.csv': csv,
    't/b.csv': csv,
    'd.jsonl': lines,
  });
  expect((await folder.json('figures')).bySplit).toMatchObject([
    { value: 'test', records: 6 },
    { value: 'dev', records: 3 },
  ]);
});

describe('an edit keeps the format', () => {
  const PACKINGS = {
    '': [Buffer.from, Buffer.from],
    '.gz': [gzipSync, gunzipSync],
    '.zst': [(bytes) => Buffer.from(zstd.compress(bytes)), (bytes) => zstd.reset() ?? zstd.decompressChunk(bytes, 1e4)],
  };
  const cases = [...Object.keys(TEXT_FORMATS).map((name) => [name, '']), ['a.csv', '.gz'], ['pretty.JSON', '.zst']];

  test.each(cases)('%s%s', async (plainName, ending) => {
    const [name, original, [pack, unpack]] = [plainName + ending, TEXT_FORMATS[plainName], PACKINGS[ending]];
    const folder = stored(name, pack(Buffer.from(original)));
    const text = () => Buffer.from(unpack(folder.bytes(name))).toString();
    const held = async (file) => (await read(name, [folder.bytes(file)])).map(({ fields }) => fields);

    await folder.ok('withhold');
    expect([await held(name), await held(`.withheld/${name}`)]).toEqual([[records[0], records[2]], [records[1]]]);
    await folder.ok('withhold', '--project', 'café');
    expect(await held(name)).toEqual([]);
    await folder.run('withhold', '--restore');
    expect(text()).toBe(original);
    await folder.run('redact', 'team@widget-host.org');
    expect(text()).toBe(original.replace('team@widget-host.org', '[redacted]'));
  });

  test('Parquet is left alone, with its rows named, and a takedown still clears the outputs', async () => {
    const folder = stored('a.parquet', FORMATS['a.parquet']);
    expect((await folder.failure('withhold')).message).toContain('Drop row 2 of a.parquet');
    expect((await folder.failure('redact', 'team@widget-host.org')).message).toContain('Redact row 3 of a.parquet');
    await folder.replace('datasheet.yaml', /$/, '  allow: any\n').ok('build');
    expect((await folder.failure('remove', 'café')).message).toContain('Drop rows 1, 3 of a.parquet');
    expect(folder.bytes('a.parquet')).toEqual(FORMATS['a.parquet']);
    expect(folder.read('ATTRIBUTION.md') + folder.read('datasheet.lock.json')).not.toContain('café');
    expect((await folder.json('build')).codes).toEqual(['removed-project']);
  });
});
