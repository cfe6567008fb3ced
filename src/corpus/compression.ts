import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { DatasheetError, messageOf } from '../model/failure.ts';

type Chunks = AsyncIterable<Uint8Array>;

export interface Compression {
  name: string;
  expand(chunks: Chunks): Chunks;
  compress(chunks: Chunks): Chunks;
}

/** A fault at either end reaches the reader through the stream that is returned. */
const through = (chunks: Chunks, transform: Transform): Chunks => pipeline(chunks, transform, () => {});

const GZIP: Compression = {
  name: 'gzip',
  expand: (chunks) => through(chunks, createGunzip({ chunkSize: 1 << 18 })),
  compress: (chunks) => through(chunks, createGzip()),
};

const ZSTD: Compression = {
  name: 'zstd',
  async *expand(chunks) {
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

export async function* expanded(chunks: Chunks, { name, expand }: Compression, file: string): Chunks {
  try {
    yield* expand(chunks);
  } catch (error) {
    throw damaged(error, name, file);
  }
}

/** A library's complaint about a binary file, as a message about that file. */
export function damaged(error: unknown, format: string, file: string): unknown {
  if (error instanceof DatasheetError || (error instanceof Error && 'syscall' in error)) return error;
  const message = `This file is not whole ${format} data (${messageOf(error).slice(0, 100)}). Download or export it again, or correct its extension.`;
  return new DatasheetError('bad-input', message, { file });
}
