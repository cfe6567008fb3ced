import { appendFileSync, createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { streamDigest } from '../text/digest.ts';
import type { Compression } from './compression.ts';
import type { OpenFile } from './open.ts';
import type { Piece } from './piece.ts';

const BATCH_BYTES = 1 << 20;

export interface PieceWriter {
  write(piece: Piece): void;
  close(): Promise<void>;
}

/** Writes pieces to a new file, in the format and with the compression of another. */
export function writePieces(path: string, { format, compression }: Omit<OpenFile, 'pieces'>): PieceWriter {
  // The file is compressed in one go on closing, since some readers stop after the first compressed frame.
  const plain = compression ? `${path}.plain` : path;
  const batch = Buffer.allocUnsafe(BATCH_BYTES);
  let size = 0;
  let previous: Piece | undefined;

  const flush = (): void => {
    appendFileSync(plain, batch.subarray(0, size));
    size = 0;
  };
  const add = (bytes: Uint8Array): void => {
    if (size + bytes.length > BATCH_BYTES) flush();
    if (bytes.length > BATCH_BYTES) appendFileSync(plain, bytes);
    else {
      batch.set(bytes, size);
      size += bytes.length;
    }
  };
  return {
    write(piece) {
      const between = previous && format?.between(previous, piece);
      if (between) add(Buffer.from(between));
      add(piece.bytes);
      previous = piece;
    },
    async close() {
      flush();
      if (compression) await compress(plain, path, compression);
    },
  };
}

/** Compresses a file, and checks that the result decompresses to the same bytes: it will replace the records' only copy. */
async function compress(from: string, to: string, { name, compress, decompress }: Compression): Promise<void> {
  await writeFile(to, compress(createReadStream(from)));
  const digests = await Promise.all([createReadStream(from), decompress(createReadStream(to))].map(streamDigest));
  if (digests[0] !== digests[1]) throw new Error(`${name} did not give back what it was given`);
}
