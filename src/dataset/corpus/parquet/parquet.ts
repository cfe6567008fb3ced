import { readSync } from 'node:fs';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { type Compressors, type FileMetaData, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { recycled } from '../../git/chunks.ts';
import { damagedFileError } from '../compression.ts';
import type { FileContents, Piece } from '../piece.ts';
import { decodeSteps, zstdDecoder } from '../zstd.ts';
import { checkPages, rangeReader } from './pages.ts';
import type { ColumnChunk, RowGroup } from './row-group.ts';
import { takeOverValues, valueParsers } from './values.ts';

const NO_PARTITION = '__HIVE_DEFAULT_PARTITION__';
const NO_BYTES = new Uint8Array();

/** Reads Parquet one row group at a time. A record's `line` is its row number. */
export function readParquet(chunks: AsyncIterable<Uint8Array>, file: string, onDisk: string | undefined): FileContents {
  const groups = openRowGroups(chunks, file, onDisk);
  return { pieces: readRows(groups, file), unparsed: { kind: 'parquet', groups } };
}

async function* readRows(groups: AsyncIterable<RowGroup>, file: string): AsyncIterable<Piece[]> {
  try {
    for await (const { options, fields, partitions } of groups) {
      const rows = await parquetReadObjects(options);
      if (rows.length !== options.rowEnd - options.rowStart) throw new Error('a row group is short');
      yield rows.map((row, index) => ({
        line: options.rowStart + index + 1,
        bytes: NO_BYTES,
        fields: {
          ...partitions,
          ...Object.fromEntries(fields.map(({ name, column, convert }) => [name, convert(row[column])])),
        },
      }));
    }
  } catch (error) {
    throw damagedFileError(error, 'Parquet', file);
  }
}

/** Parquet needs random access, so a file that is not on the disk is first copied to a temporary one. */
async function* openRowGroups(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  onDisk: string | undefined,
): AsyncIterable<RowGroup> {
  const scratch = onDisk === undefined ? await mkdtemp(join(tmpdir(), 'corpus-datasheet-')) : undefined;
  const path = onDisk ?? join(scratch ?? '', 'corpus.parquet');
  try {
    // Even a file on the disk is streamed once, since the caller hashes the chunks as they pass.
    if (scratch) await writeFile(path, chunks);
    else for await (const _ of recycled(chunks));
    yield* readRowGroups(path, file);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

async function* readRowGroups(path: string, name: string): AsyncIterable<RowGroup> {
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    const file = {
      byteLength: size,
      // hyparquet leaves some reads unawaited, so an error here could go unhandled. A bad range gives no bytes instead.
      slice(start: number, end = size): ArrayBuffer {
        const bytes = new Uint8Array(start >= 0 && start <= end && end <= size ? end - start : 0);
        if (bytes.length > 0) readSync(handle.fd, bytes, 0, bytes.length, start);
        return bytes.buffer;
      },
    };
    const metadata = await parquetMetadataAsync(file);
    const fields = takeOverValues(metadata);
    const parsers = valueParsers(name);
    const options = { file, metadata, parsers, utf8: false, compressors: await safeCompressors(metadata) };
    // A partitioned table keeps a column in its folders' names: license=MIT/part-0.parquet.
    const partitions = Object.fromEntries(
      Array.from(name.matchAll(/([^/=]+)=([^/]*)\//g), ([, key, value = '']) => [
        key,
        value === NO_PARTITION ? null : percentDecoded(value),
      ]),
    );
    const read = rangeReader(handle.fd, size);
    let row = 0;
    for (const { num_rows, columns } of metadata.row_groups) {
      const chunks: ColumnChunk[] = [];
      for (const column of columns.flatMap(({ meta_data }) => meta_data ?? [])) {
        const offsets = checkPages(read, column);
        chunks.push({
          metadata: column,
          *pages() {
            for (const [index, end] of offsets.slice(1).entries()) yield read(offsets[index] ?? 0, end);
          },
        });
      }
      yield { options: { ...options, rowStart: row, rowEnd: row + Number(num_rows) }, chunks, fields, partitions };
      row += Number(num_rows);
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
async function safeCompressors({ row_groups }: FileMetaData): Promise<Compressors> {
  const usesZstd = row_groups.some(({ columns }) => columns.some(({ meta_data }) => meta_data?.codec === 'ZSTD'));
  if (!usesZstd) return compressors;
  const decoder = await zstdDecoder();
  return {
    ...compressors,
    ZSTD: (input) => new Uint8Array(Buffer.concat([...decodeSteps(decoder, [input].values())])),
  };
}
