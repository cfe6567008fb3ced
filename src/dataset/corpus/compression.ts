import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { DatasheetError, messageOf } from '../text/failure.ts';
import { UnsupportedDataError } from './unsupported-data.ts';

type Chunks = AsyncIterable<Uint8Array>;

export interface Compression {
  name: string;
  decompress(chunks: Chunks): Chunks;
  compress(chunks: Chunks): Chunks;
}

/** Pipes chunks through a transform. The callback can ignore errors, since reading the returned stream throws them. */
const through = (chunks: Chunks, transform: Transform): Chunks => pipeline(chunks, transform, () => {});

const GZIP: Compression = {
  name: 'gzip',
  decompress: (chunks) => through(chunks, createGunzip({ chunkSize: 1 << 18 })),
  compress: (chunks) => through(chunks, createGzip()),
};

const ZSTD: Compression = {
  name: 'zstd',
  async *decompress(chunks) {
    yield* (await import('./zstd.ts')).unzstd(chunks);
  },
  async *compress(chunks) {
    yield* (await import('./zstd.ts')).zstd(chunks);
  },
};

export const COMPRESSIONS = new Map([
  ['gz', GZIP],
  ['gzip', GZIP],
  ['zst', ZSTD],
  ['zstd', ZSTD],
]);

/** Decompresses a stream, and reports damaged data as an error in `file`. */
export async function* decompressed(chunks: Chunks, { name, decompress }: Compression, file: string): Chunks {
  try {
    yield* decompress(chunks);
  } catch (error) {
    throw damagedFileError(error, name, file);
  }
}

/**
 * Turns a decoding library's error into a "this file is damaged" error. System errors and our own are returned as is.
 */
export function damagedFileError(error: unknown, format: string, file: string): unknown {
  if (error instanceof DatasheetError || (error instanceof Error && 'syscall' in error)) return error;
  if (error instanceof UnsupportedDataError) return new DatasheetError('bad-input', error.message, { file });
  const message = `This file is not whole ${format} data (${messageOf(error).slice(0, 100)}). Download or export it again, or correct its extension.`;
  return new DatasheetError('bad-input', message, { file });
}
