import { appendFileSync, createReadStream } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { streamDigest } from '../text/digest.ts';
import type { Compression } from './compression.ts';
import type { OpenFile } from './open.ts';
import type { Piece } from './piece.ts';

const BATCH_BYTES = 1 << 20;
const BATCHES_PER_SYNC = 32;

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
  let batches = 0;
  const syncs: Promise<void>[] = [];
  let previous: Piece | undefined;

  const flush = (): void => {
    appendFileSync(plain, batch.subarray(0, size));
    size = 0;
    if (++batches % BATCHES_PER_SYNC === 0 && !compression) syncs.push(startSync(plain));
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
      await Promise.all(syncs);
      if (compression) await compress(plain, path, compression);
    },
  };
}

/** Lets the disk catch up while more is written, so that the flush before an edit's commit has little left to do. */
function startSync(path: string): Promise<void> {
  const sync = open(path, 'r+').then((handle) => handle.datasync().finally(() => handle.close()));
  // The system reports a failed write only once, so `close` must throw it. Until then it must not count as unhandled.
  sync.catch(() => {});
  return sync;
}

/** Compresses a file, and checks that the result decompresses to the same bytes: it will replace the records' only copy. */
async function compress(from: string, to: string, { name, compress, decompress }: Compression): Promise<void> {
  await writeFile(to, compress(createReadStream(from)));
  const digests = await Promise.all([createReadStream(from), decompress(createReadStream(to))].map(streamDigest));
  if (digests[0] !== digests[1]) throw new Error(`${name} did not give back what it was given`);
}
