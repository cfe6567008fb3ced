import { createReadStream } from 'node:fs';
import { appendFile, open, writeFile } from 'node:fs/promises';
import { streamDigest } from '../text/digest.ts';
import type { Compression } from './compression.ts';
import type { OpenFile } from './open.ts';
import type { Piece } from './piece.ts';

const BATCH_BYTES = 1 << 20;

export interface PieceWriter {
  write(piece: Piece): Promise<void>;
  /** Resolves once the bytes are on the disk: the file may be about to hold a record's only copy. */
  close(): Promise<void>;
}

/** Writes pieces to a new file, in the format and with the compression of another. */
export function writePieces(path: string, { format, compression }: Omit<OpenFile, 'pieces'>): PieceWriter {
  // The file is compressed in one go on closing, since some readers stop after the first compressed frame.
  const plain = compression ? `${path}.plain` : path;
  let batch: Uint8Array[] = [];
  let size = 0;
  let previous: Piece | undefined;

  const flush = async (): Promise<void> => {
    const bytes = Buffer.concat(batch);
    batch = [];
    size = 0;
    await appendFile(plain, bytes);
  };
  return {
    async write(piece) {
      if (previous) batch.push(Buffer.from(format?.between(previous, piece) ?? ''));
      batch.push(piece.bytes);
      previous = piece;
      size += piece.bytes.length;
      if (size >= BATCH_BYTES) await flush();
    },
    async close() {
      await flush();
      if (compression) await compress(plain, path, compression);
      const handle = await open(path, 'r+');
      await handle.sync().finally(() => handle.close());
    },
  };
}

/** Compresses a file, and checks that the result decompresses to the same bytes: it will replace the records' only copy. */
async function compress(from: string, to: string, { name, compress, decompress }: Compression): Promise<void> {
  await writeFile(to, compress(createReadStream(from)));
  const digests = await Promise.all([createReadStream(from), decompress(createReadStream(to))].map(streamDigest));
  if (digests[0] !== digests[1]) throw new Error(`${name} did not give back what it was given`);
}
