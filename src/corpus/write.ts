import { open } from 'node:fs/promises';
import type { OpenFile } from './open.ts';
import type { Piece } from './piece.ts';

const BATCH_BYTES = 1 << 20;

export interface PieceWriter {
  write(piece: Piece): Promise<void>;
  /** Resolves once the bytes are on the disk: the file may be about to hold a record's only copy. */
  close(): Promise<void>;
}

/** Writes pieces to a new file that is stored as `like` is. */
export async function writePieces(path: string, like: OpenFile): Promise<PieceWriter> {
  const handle = await open(path, 'w');
  let batch: Uint8Array[] = [];
  let size = 0;
  let previous: Piece | undefined;

  const flush = async (): Promise<void> => {
    const bytes = Buffer.concat(batch);
    [batch, size] = [[], 0];
    await handle.appendFile(bytes);
  };
  return {
    async write(piece) {
      if (previous) batch.push(Buffer.from(like.format.between(previous, piece)));
      batch.push(piece.bytes);
      previous = piece;
      size += piece.bytes.length;
      if (size >= BATCH_BYTES) await flush();
    },
    async close() {
      await flush();
      await handle.sync();
      await handle.close();
    },
  };
}
