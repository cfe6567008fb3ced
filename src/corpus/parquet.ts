import { isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { type AsyncBuffer, type Compressors, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Fields, Value } from '../model/record.ts';
import { decode } from '../model/text.ts';
import { damagedFileError } from './compression.ts';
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
    const parsers = { stringFromBytes: (bytes: Uint8Array) => bytes && decode(bytes, { file: name }) };
    const options = { file, metadata, parsers, utf8: false, compressors: await safeCompressors() };
    // A partitioned table keeps a column in its folders' names: license=MIT/part-0.parquet.
    const partitions = Object.fromEntries(
      Array.from(name.matchAll(/([^/=]+)=([^/]*)\//g), ([, key, value = '']) => [
        key,
        value === NO_PARTITION ? null : percentDecoded(value),
      ]),
    );
    let row = 0;
    for (const { num_rows } of metadata.row_groups) {
      const rows = await parquetReadObjects({ ...options, rowStart: row, rowEnd: row + Number(num_rows) });
      if (rows.length !== Number(num_rows)) throw new Error('a row group is short');
      yield rows.map((fields) => ({
        line: ++row,
        bytes: NO_BYTES,
        fields: asValue({ ...partitions, ...fields }) as Fields,
      }));
    }
    if (row !== Number(metadata.num_rows)) throw new Error('its row counts disagree');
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

/** Converts a value from Parquet to what the same record would hold in JSON. */
function asValue(value: unknown): Value {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? null : ((value ?? null) as Value);
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) return Buffer.from(value).toString(isUtf8(value) ? 'utf8' : 'base64');
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], asValue);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asValue(item)]));
}
