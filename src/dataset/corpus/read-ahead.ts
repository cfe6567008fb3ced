import type { Position } from '../text/position.ts';
import { MAX_RECORD_BYTES, type Piece, tooLarge } from './piece.ts';

/** The bytes that have been read and not yet made into pieces, and the line that they start on. */
export class PendingBytes {
  line = 1;
  /** The offset in the file of the first byte held. */
  start = 0;
  /** The offset in the file just past the last byte held. */
  end = 0;
  readonly #chunks: Uint8Array[] = [];
  #endedInCr = false;

  /** Adds a chunk. If the unfinished record is already over the size limit, throws an error at `position`. */
  push(chunk: Uint8Array, position: Position): void {
    if (this.end - this.start > MAX_RECORD_BYTES) throw tooLarge(position);
    this.#chunks.push(chunk);
    this.end += chunk.length;
  }

  /** Removes the bytes before a file offset, and returns them as a piece. */
  take(offset: number): Piece {
    const parts: Uint8Array[] = [];
    for (let wanted = offset - this.start; wanted > 0 && this.#chunks[0]; ) {
      const [chunk] = this.#chunks;
      parts.push(chunk.subarray(0, wanted));
      if (chunk.length > wanted) this.#chunks[0] = chunk.subarray(wanted);
      else this.#chunks.shift();
      wanted -= chunk.length;
    }
    const piece = { line: this.line, bytes: parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts) };
    this.start = offset;
    for (const byte of piece.bytes) {
      if (byte === 13 || (byte === 10 && !this.#endedInCr)) this.line++;
      this.#endedInCr = byte === 13;
    }
    return piece;
  }
}

interface Peeked {
  start: Buffer;
  /** Whether `start` is the whole file. */
  isWholeFile: boolean;
  /** The whole stream, `start` included. */
  chunks: AsyncIterable<Uint8Array>;
}

/**
 * Reads ahead until `isEnough` accepts the bytes so far, or the stream ends. The returned `chunks` replays those bytes.
 */
export async function peek(stream: AsyncIterable<Uint8Array>, isEnough: (start: Buffer) => boolean): Promise<Peeked> {
  const iterator = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  let isWholeFile = false;
  while (!isWholeFile && !isEnough(start)) {
    // Each round at least doubles `start`, so that the total copying is linear in its size.
    const parts: Uint8Array[] = [start];
    for (let added = 0; !isWholeFile && added <= start.length; ) {
      const { done, value } = await iterator.next();
      if (done) isWholeFile = true;
      else {
        added += value.length;
        parts.push(value);
      }
    }
    start = Buffer.concat(parts);
  }
  async function* chunks(): AsyncIterable<Uint8Array> {
    try {
      yield start;
      if (!isWholeFile) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { start, isWholeFile, chunks: chunks() };
}
