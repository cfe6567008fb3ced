import { Zstd } from '@hpcc-js/wasm-zstd';
import { expect, test } from 'vitest';
import { unzstd } from '../../../src/dataset/corpus/zstd.ts';
import { Folder, jsonLines, NO_TEXTS, record } from '../../support/folder.ts';

const zstd = await Zstd.load();
const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
/** The header that `zstd --long=31 --no-check` writes for piped input: no content size, and a window of 2 GiB. */
const LONG_HEADER = [...MAGIC, 0, (31 - 10) << 3];

function blockHeader(size, type, isLast) {
  const header = Buffer.alloc(3);
  header.writeUIntLE((size << 3) | (type << 1) | Number(isLast), 0, 3);
  return header;
}
const frame = (header, text) =>
  Buffer.concat([Buffer.from(header), blockHeader(text.length, 0, true), Buffer.from(text)]);
const stored = (bytes) => new Folder({ 'a.jsonl.zst': bytes, 'datasheet.yaml': `corpus: a.jsonl.zst\n${NO_TEXTS}` });

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test('reads a file that was compressed with --long=31', async () => {
  const folder = stored(frame(LONG_HEADER, jsonLines([record(1), record(2)])));
  expect((await folder.json('figures')).records).toBe(2);
});

test.each([1, 5, 1000])('reads long, ordinary and skippable frames in chunks of %i bytes', async (size) => {
  const skippable = Buffer.from([0x53, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9]);
  const bytes = Buffer.concat([zstd.compress(Buffer.from('a'.repeat(300))), skippable, frame(LONG_HEADER, 'end')]);
  const parts = [];
  for await (const part of unzstd(inChunks(bytes, size))) parts.push(part);
  expect(Buffer.concat(parts).toString()).toBe(`${'a'.repeat(300)}end`);
});

test('names the window when a long frame holds more than the decoder can look back over', async () => {
  const blocks = Array.from({ length: 1025 }, (_, index) => [
    blockHeader(1 << 17, 1, index === 1024),
    Buffer.from('a'),
  ]);
  const read = async () => {
    for await (const _ of unzstd(inChunks(Buffer.concat([Buffer.from(LONG_HEADER), ...blocks.flat()]), 1000)));
  };
  await expect(read()).rejects.toThrow('zstd -dc --long=31 FILE');
});

test.each([
  ['a stated size of 256 MiB', [...MAGIC, 0xa0, 0, 0, 0, 0x10], 'window of over 128 MiB'],
  ['a dictionary', [...MAGIC, 1, 0, 7], 'a zstd dictionary'],
])('gives the real cause for a frame with %s', async (_, header, cause) => {
  expect(await stored(frame(header, '{}')).failure('figures')).toMatchObject({
    file: 'a.jsonl.zst',
    message: expect.stringContaining(cause),
  });
});
