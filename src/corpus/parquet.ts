import { readSync } from 'node:fs';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { type AsyncBuffer, type Compressors, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { decode } from '../model/text.ts';
import { damagedFileError } from './compression.ts';
import { parseExactly } from './exact-json.ts';
import { checkPages } from './parquet-pages.ts';
import { takeOverValues } from './parquet-values.ts';
import type { Piece } from './piece.ts';
import { decodeSteps, zstdDecoder } from './zstd.ts';

const NO_PARTITION = '__HIVE_DEFAULT_PARTITION__';
const NO_BYTES = new Uint8Array();

/**
 * Reads Parquet one row group at a time. A record's `line` is its row number. Parquet needs random access, so a file
 * that is not on the disk is first copied to a temporary one.
 */
export async function* readParquet(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  onDisk: string | undefined,
): AsyncIterable<Piece[]> {
  const scratch = onDisk === undefined ? await mkdtemp(join(tmpdir(), 'corpus-datasheet-')) : undefined;
  const path = onDisk ?? join(scratch ?? '', 'corpus.parquet');
  try {
    // Even a file on the disk is streamed once, since the caller hashes the chunks as they pass.
    if (scratch) await writeFile(path, chunks);
    else for await (const _ of chunks);
    yield* readRowGroups(path, file);
  } catch (error) {
    throw damagedFileError(error, 'Parquet', file);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

async function* readRowGroups(path: string, name: string): AsyncIterable<Piece[]> {
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    const file: AsyncBuffer = {
      byteLength: size,
      // hyparquet leaves some reads unawaited, so an error here could go unhandled. A bad range gives no bytes instead.
      slice(start, end = size) {
        const bytes = new Uint8Array(start >= 0 && start <= end && end <= size ? end - start : 0);
        if (bytes.length > 0) readSync(handle.fd, bytes, 0, bytes.length, start);
        return bytes.buffer;
      },
    };
    const metadata = await parquetMetadataAsync(file);
    const asFields = takeOverValues(metadata);
    const parsers = {
      stringFromBytes: (bytes: Uint8Array) => bytes && decode(bytes, { file: name }),
      jsonFromBytes: (bytes: Uint8Array) => bytes && parseExactly(new TextDecoder().decode(bytes)),
    };
    const options = { file, metadata, parsers, utf8: false, compressors: await safeCompressors() };
    // A partitioned table keeps a column in its folders' names: license=MIT/part-0.parquet.
    const partitions = Object.fromEntries(
      Array.from(name.matchAll(/([^/=]+)=([^/]*)\//g), ([, key, value = '']) => [
        key,
        value === NO_PARTITION ? null : percentDecoded(value),
      ]),
    );
    let row = 0;
    for (const { num_rows, columns } of metadata.row_groups) {
      for (const { meta_data } of columns) if (meta_data) await checkPages(file, meta_data);
      const rows = await parquetReadObjects({ ...options, rowStart: row, rowEnd: row + Number(num_rows) });
      if (rows.length !== Number(num_rows)) throw new Error('a row group is short');
      yield rows.map((fields) => ({
        line: ++row,
        bytes: NO_BYTES,
        fields: { ...partitions, ...asFields(fields) },
      }));
    }
    // Some writers leave the footer's total at 0.
    if (metadata.num_rows > 0 && row !== Number(metadata.num_rows)) throw new Error('its row counts disagree');
  } finally {
    await handle.close();
  }
}

/**
 * Returns hyparquet's decompressors with zstd replaced, since its own silently returns wrong data for damaged input.
 */
async function safeCompressors(): Promise<Compressors> {
  const decoder = await zstdDecoder();
  return {
    ...compressors,
    ZSTD: (input) => new Uint8Array(Buffer.concat([...decodeSteps(decoder, [input].values())])),
  };
}
