import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { zstd } from '../../src/dataset/corpus/zstd.ts';
import { BIN, dataset, jsonLines, record } from '../support/folder.ts';
import { bulk } from '../support/measured.ts';

const built = (folder, ...args) =>
  execa('node', [BIN, '--offline', ...args], { cwd: folder.root, reject: false, all: true });

test('the built command loads the libraries that it keeps apart, or sets up late', async () => {
  const records = [record(1, { language: '日本語' }), record(2, { license: 'Apache 2' })];
  const compressed = [];
  for await (const chunk of zstd([Buffer.from(jsonLines(records))])) compressed.push(chunk);
  const columnData = Object.entries(record(3)).map(([name, value]) => ({ name, data: [value] }));
  const folder = dataset([], 'corpus: [a.jsonl.zst, b.parquet]', {
    'a.jsonl.zst': Buffer.concat(compressed),
    'b.parquet': Buffer.from(parquetWriteBuffer({ columnData })),
  });
  expect((await built(folder)).all).toContain('"Apache-2.0"');
  expect((await built(folder, 'withhold')).exitCode).toBe(0);
  expect(folder.read('DATASHEET.md')).toContain('| 日本語     |');
  expect((await folder.ok('check')).stdout).toContain('2 records');
});

test('the built command runs under V8 flags that its bytecode was not made for', async () => {
  const folder = dataset([record(1)]);
  await execa('node', ['--no-opt', '--max-old-space-size=300', BIN], { cwd: folder.root });
  expect((await folder.ok('check')).stdout).toContain('1 record');
});

test.each([
  ['with too few addresses for WebAssembly', 'ulimit -v 8000000; exec node "$@"'],
  ['without WebAssembly', 'exec node --jitless "$@"'],
])('the built command gives the same outputs %s', async (_, script) => {
  const folder = dataset(bulk(200));
  await execa('bash', ['-c', script, 'bash', BIN, '--offline', '--no-cache'], { cwd: folder.root });
  expect((await folder.ok('check')).stdout).toContain('200 records');
});

test('the bytecode does not name the folder that it was built in', () => {
  expect(readFileSync(join(dirname(BIN), 'program.bytecode')).includes(dirname(BIN))).toBe(false);
});
