import { readFileSync } from 'node:fs';
import { parquetMetadata } from 'hyparquet';
import { ByteWriter, parquetWriteBuffer } from 'hyparquet-writer';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { expect, test } from 'vitest';
import { readConverted, readPlainly } from '../../support/converted.ts';
import { Folder, NO_TEXTS } from '../../support/folder.ts';

/** Written by pyarrow, with page checksums. `id` is decimal(20,0), `price` (5,2), `ratio` (38,18) and `parts` (18,0). */
const DECIMALS = readFileSync('test/dataset/corpus/decimals.parquet');

async function rowsOf(bytes) {
  const { records, error } = await readPlainly('a.parquet', [bytes]);
  expect(await readConverted('a.parquet', [bytes])).toEqual(records);
  if (error) throw error;
  return records.map(({ fields }) => fields);
}

/** Writes columns, and then replaces the footer with one that `change` has edited. */
function withFooter(columnData, change, schema?) {
  const file = parquetWriteBuffer({ columnData, schema, statistics: false });
  const metadata = parquetMetadata(file);
  change(metadata);
  const footer = new ByteWriter();
  writeMetadata(footer, metadata);
  const pages = Buffer.from(file, 0, file.byteLength - 8 - metadata.metadata_length);
  return Buffer.concat([pages, Buffer.from(footer.getBuffer()), Buffer.from('PAR1')]);
}

test('reads decimals exactly, at any depth', async () => {
  const [first, second] = await rowsOf(DECIMALS);
  expect(first).toMatchObject({ id: 12345678901234567890n, price: -0.3, ratio: 1.1, parts: [9007199254740993n, 7] });
  expect(second).toMatchObject({ id: 12345678901234567891n, price: null, ratio: '0.123456789012345678', parts: [] });
});

test('ids of decimal(20,0) that round to one double are not duplicates', async () => {
  const folder = new Folder({ 'a.parquet': DECIMALS, 'datasheet.yaml': `corpus: a.parquet\n${NO_TEXTS}` });
  expect(await folder.json('figures')).toMatchObject({ records: 2, duplicates: 0 });
});

test('keeps a column and a map key named __proto__', async () => {
  const [first] = await rowsOf(DECIMALS);
  expect(JSON.stringify(Object.entries(first)[4])).toBe('["__proto__",{"__proto__":2.5}]');
});

test('refuses a page that fails its checksum', async () => {
  const damaged = Buffer.from(DECIMALS);
  damaged.write('F', damaged.indexOf('first'));
  await expect(rowsOf(damaged)).rejects.toThrow('a page fails its checksum');
});

test('reads a repeated field without an annotation, in a file whose footer counts no rows', async () => {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'phones', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'REQUIRED', type: 'INT32' },
  ];
  const change = (metadata) => {
    metadata.num_rows = 0n;
    Object.assign(metadata.schema[1], { converted_type: undefined, logical_type: undefined });
  };
  expect(await rowsOf(withFooter([{ name: 'phones', data: [[1, 2], []] }], change, schema))).toEqual([
    { phones: { list: [{ element: 1 }, { element: 2 }] } },
    { phones: { list: [] } },
  ]);
});

test('refuses a footer that counts other rows than the row groups do', async () => {
  const bytes = withFooter([{ name: 'id', data: ['a', 'b'] }], (metadata) => Object.assign(metadata, { num_rows: 3n }));
  await expect(rowsOf(bytes)).rejects.toThrow('row counts disagree');
});

test("reads a column whose stated size leaves out a page's header", async () => {
  const bytes = withFooter([{ name: 'id', data: ['a'.repeat(9), 'b'], codec: 'UNCOMPRESSED' }], ({ row_groups }) => {
    row_groups[0].columns[0].meta_data.total_compressed_size -= 4n;
  });
  expect(await rowsOf(bytes)).toEqual([{ id: 'a'.repeat(9) }, { id: 'b' }]);
});

test('reads plain text in version 1 pages, as pyarrow wrote it', async () => {
  expect(await rowsOf(readFileSync('test/dataset/corpus/plain-text.parquet'))).toEqual([
    { id: 'a', note: '"x"\n' },
    { id: 'b', note: null },
    { id: 'c', note: '' },
    { id: 'd', note: 'é\\' },
  ]);
});

test('reads intervals and infinite times at any depth, as DuckDB wrote them', async () => {
  expect(await rowsOf(readFileSync('test/dataset/corpus/intervals.parquet'))).toEqual([
    {
      id: 'a',
      took: 'P14M3DT6.5S',
      closed: 'infinity',
      closed_ns: 'infinity',
      days: ['-infinity'],
      plan: { wait: 'P0M1DT0S' },
    },
    { id: 'b', took: null, closed: '2024-03-14T00:00:00.000Z', closed_ns: '-infinity', days: [], plan: null },
  ]);
});

test.each([
  ['INT32', 2 ** 30, 'DATE', 'The column "odd" holds a date that is over 270,000 years away'],
  ['STRING', 'NaN', 'JSON', 'The column "odd" holds JSON that is not valid'],
])('refuses a value that no record can hold by its column: %s %s as %s', async (type, value, annotation, message) => {
  const bytes = withFooter([{ name: 'odd', type, data: [value] }], ({ schema }) =>
    Object.assign(schema[1], { converted_type: annotation, logical_type: undefined }),
  );
  await expect(rowsOf(bytes)).rejects.toThrow(message);
});
