import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { Converter } from '../../../../src/dataset/count/scanner/convert/converter.ts';
import { INPUT_BYTES } from '../../../../src/dataset/count/scanner/convert/protocol.ts';
import { readConverted, readPlainly } from '../../../support/converted.ts';
import { dataset, record } from '../../../support/folder.ts';
import { damage, lineEnd, lines, prose } from '../../../support/json-lines.ts';
import { bulk, measured, plainly } from '../../../support/measured.ts';
import { SCANNER_RUNS } from '../../../support/search.ts';

const numRuns = 5 * SCANNER_RUNS;
const timeout = Math.max(120_000, 50 * numRuns);
const { constantFrom: oneOf, array, tuple } = fc;
const mostly = (usual, rare, weight = 10) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

/** Cuts a stream into pieces of one size, so that a piece may end anywhere in a record. */
const inPiecesOf = (size) =>
  async function* (chunks) {
    for await (const chunk of chunks)
      for (let at = 0; at < chunk.length; at += size) yield Buffer.from(chunk.subarray(at, at + size));
  };

/** Requires the conversion to give the plain reader's records, and to refuse what that refuses. */
async function expectSameRecords(file, files) {
  const seen = { read: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(files, oneOf(1, 2, 7, 61, 1 << 20), async (bytes, size) => {
      const { records } = await readPlainly(file, [bytes]);
      const recut = inPiecesOf(Math.max(size, bytes.length >> 8));
      expect(await readConverted(file, [bytes], recut)).toEqual(records);
      seen[records ? 'read' : 'refused']++;
    }),
    { numRuns },
  );
  expect([seen.read > numRuns / 4, seen.refused > numRuns / 50]).toEqual([true, true]);
}

const damaged = (files) =>
  tuple(files, fc.option(damage, { freq: 2 })).map(([bytes, fault]) => fault?.(bytes) ?? bytes);

describe('against the plain reader', { timeout }, () => {
  test('a JSON array', () => {
    const arrays = tuple(lines, lineEnd, oneOf(',', ',\n', '\n\t, '), oneOf('', '\uFEFF \n'), fc.boolean()).map(
      ([texts, end, comma, start, isSpread]) => {
        const records = texts
          .filter((text) => text.trim())
          .map((text) => (isSpread ? text.replace(/\}\s*$/, '\n}') : text));
        return Buffer.from(`${start}[${records.join(comma)}]\n`.replaceAll('\n', end));
      },
    );
    const startsAsArray = (bytes) => /^\uFEFF?\s*\[/.test(bytes.toString());
    return expectSameRecords('a.json', damaged(arrays).filter(startsAsArray));
  });

  const ODD_CELLS = [
    ...[
      '',
      ' ',
      '  x',
      '\tx',
      '\u00A0x',
      '\u2003',
      '\u3000',
      '\uFEFFx',
      '“x”',
      'あ',
      'é',
      '\u0001\u001F',
      'a\\b',
      '\0',
    ],
    ...['""', '" "', '"a"b', '"a" ', ' "a"', 'a"b', '"a""b"', '"a\nb"', '"a\r\nb\r"', '"a,b;c\td"', '"""'],
    ...['id', 'repo', ' id', 'Total', 'grand total:', 'subtotal', 'totally', '=======', '<<<<<<< HEAD', '>>>>'],
  ];
  const quotedProse = prose.map((text) => `"${text.replaceAll('"', '""')}"`);
  const cell = mostly(
    oneOf('a', 'b/c', '12', 'i', 'r'),
    fc.oneof(oneOf(...ODD_CELLS), oneOf(...ODD_CELLS), quotedProse),
    3,
  );
  const headers = oneOf(
    ['id', 'repo', 'note'],
    ['', 'id', 'repo'],
    ['id', 'repo', 'x', ''],
    ['id'],
    ['"id"', ' repo', 'a"\\'],
  );

  test.each([
    ['a.csv', ','],
    ['a.csv', ';'],
    ['a.csv', ', '],
    ['a.tsv', '\t'],
  ])('%s, divided by %j', (file, delimiter) => {
    const tables = headers.chain((header) => {
      const width = header.length - (header.at(-1) === '' ? 1 : 0);
      const usual = array(cell, { minLength: width, maxLength: width });
      const row = mostly(
        usual,
        fc.oneof(
          oneOf(
            header,
            [],
            header.map(() => ''),
          ),
          usual.map((cells) => [...cells, '', '']),
        ),
        6,
      );
      return tuple(oneOf('', '', '\uFEFF', 'A title\n\n'), array(row, { maxLength: 8 }), lineEnd, fc.boolean()).map(
        ([start, rows, end, hasLastEnd]) =>
          Buffer.from(
            start + [header, ...rows].map((cells) => cells.join(delimiter)).join(end) + (hasLastEnd ? end : ''),
          ),
      );
    });
    return expectSameRecords(file, damaged(tables));
  });

  test('Parquet', () => {
    const rows = 9;
    const column = (name, type, value) =>
      tuple(array(mostly(value, fc.constant(null), 4), { minLength: rows, maxLength: rows }), fc.boolean()).map(
        ([data, isPlain]) => ({ name, type, data, ...(isPlain && type === 'STRING' && { encoding: 'PLAIN' }) }),
      );
    const text = fc.oneof(prose, oneOf('', 'a', '\uFEFFa', '\u001F"'));
    const columns = tuple(
      column('id', 'STRING', text),
      column('a "note"', 'STRING', oneOf('x', '\uFEFF', 'y\n')),
      column('count', 'INT64', oneOf(0n, -5n, 2n ** 62n)),
      column('size', 'DOUBLE', oneOf(0.5, -0, 1e20, 1e300, Infinity, -Infinity, Number.NaN)),
      column('seen', 'TIMESTAMP', oneOf(new Date(0), new Date(1.7e12))),
      column('meta', 'JSON', oneOf({ a: [1, 'b'] }, [], 'c')),
      column('raw', 'BYTE_ARRAY', oneOf(Uint8Array.of(255), Uint8Array.of(97))),
    );
    const files = tuple(columns, oneOf(2, 100), oneOf('SNAPPY', 'UNCOMPRESSED'), fc.option(fc.nat(), { freq: 2 })).map(
      ([columnData, rowGroupSize, codec, flipped]) => {
        const bytes = Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize, codec }));
        return flipped === null ? bytes : bytes.subarray(0, flipped % bytes.length);
      },
    );
    return expectSameRecords('kind=fix/a.parquet', files);
  });

  test('Parquet whose columns turn their pages at different rows', async () => {
    const column = (name, valueAt, more) => ({
      name,
      data: Array.from({ length: 3000 }, (_, row) => (row % 11 === 0 ? null : valueAt(row))),
      ...more,
    });
    const columnData = [
      column('text', (row) => '"é\n'.repeat(row % 700), { type: 'STRING', encoding: 'PLAIN' }),
      column('label', (row) => `é${row % 300}`, { type: 'STRING', encoding: 'RLE_DICTIONARY' }),
      column('size', (row) => row / 2, { type: 'DOUBLE' }),
      column('none', () => null, { type: 'STRING' }),
    ];
    const bytes = Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 2000, pageSize: 1000 }));
    const { records } = await readPlainly('a.parquet', [bytes]);
    expect(records).toHaveLength(3000);
    expect(await readConverted('a.parquet', [bytes], inPiecesOf(1 << 20))).toEqual(records);
  });
});

describe('a corpus gives the plain figures and messages', () => {
  const RECORDS = [...bulk(5000), ...bulk(1, 77)];
  const names = Object.keys(RECORDS[0]);
  const WRITERS = {
    'a.json': (records) => JSON.stringify(records),
    'b.json': (records) => JSON.stringify(records, null, 2),
    'a.csv': (records) => [names, ...records.map((each) => names.map((name) => `"${each[name]}"`))].join('\r\n'),
    'a.parquet': (records) =>
      Buffer.from(
        parquetWriteBuffer({ columnData: names.map((name) => ({ name, data: records.map((each) => each[name]) })) }),
      ),
  };

  test.each(Object.keys(WRITERS))('as %s, on one thread or several', async (file) => {
    const config = `corpus: ${file}\ncustom: { sizes: { stats: size(record.id) } }`;
    const folder = dataset([], config, { [file]: WRITERS[file](RECORDS) });
    const plain = await plainly(folder);
    expect(plain.figures).toMatchObject({ records: 5001, duplicates: 1 });
    for (const threads of [0, 2]) expect(await measured(folder, { threads })).toEqual(plain);

    folder.write({ [file]: WRITERS[file](RECORDS.with(4000, { ...RECORDS[4000], committed_at: 'soon' })) });
    const refused = await plainly(folder);
    expect(refused.error.message).toContain('"soon"');
    expect(await measured(folder, { threads: 2 })).toEqual(refused);
  });

  test('after a file that only the plain reader accepts', async () => {
    const deep = Array.from({ length: 300 }).reduce((inner) => [inner], 0);
    const columnData = [{ name: 'meta', type: 'JSON', data: [deep] }];
    const files = {
      'a.parquet': Buffer.from(parquetWriteBuffer({ columnData })),
      'b.jsonl': bulk(3000).map(({ id, source_before }) => ({ id, source_before })),
    };
    const folder = dataset([], 'corpus: [a.parquet, b.jsonl]', files);
    expect((await measured(folder, { threads: 2 })).figures.records).toBe(3001);
  });

  test('with a record that is too long to convert', async () => {
    const long = JSON.stringify([record(1), record(2, { code: `${'x '.repeat(INPUT_BYTES)}ada@python.org` })]);
    const { figures } = await measured(dataset([], 'corpus: a.json', { 'a.json': long }));
    expect(figures).toMatchObject({ records: 2, emails: { records: 1 } });
  });
});

test('lines are hashed with SipHash-1-3, without their ends', () => {
  const words = new Converter().hashLines([Buffer.from('a\r\n12345678\r{"id": "fix-1", "n": 7}')], Buffer.alloc(16));
  const hashAt = (line) => Buffer.from(words.slice(3 * line, 3 * line + 2).buffer).readBigUInt64LE();
  // These are Python's `hash` of the same bytes, under PYTHONHASHSEED=0.
  expect([0, 1, 2].map(hashAt)).toEqual([0x407448d2b89b1813n, 0x3489982430560a87n, 0xa8ddfc51c92b129n]);
  expect([words[2], words[5], words[8]]).toEqual([3, 12, 35]);
});
