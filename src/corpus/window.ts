import type { Position } from '../model/position.ts';
import { MAX_RECORD_BYTES, type Piece, tooLarge } from './piece.ts';

/** The bytes that have been read and not yet made into pieces, and the line that they start on. */
export class PendingBytes {
  line = 1;
  /** The offset in the file of the first byte held. */
  start = 0;
  /** The offset just past the last. */
  end = 0;
  readonly #chunks: Uint8Array[] = [];
  #endedInCr = false;

  /** `position` is the record that is open, in case it never closes. */
  push(chunk: Uint8Array, position: Position): void {
    if (this.end - this.start > MAX_RECORD_BYTES) throw tooLarge(position);
    this.#chunks.push(chunk);
    this.end += chunk.length;
  }

  /** The bytes up to an offset. */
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

export interface Peeked {
  start: Buffer;
  /** Whether `start` is the whole file. */
  isAll: boolean;
  /** The whole stream, `start` included. */
  chunks: AsyncIterable<Uint8Array>;
}

/** Reads a stream until its start is enough to tell how to read the rest. */
export async function peek(stream: AsyncIterable<Uint8Array>, isEnough: (start: Buffer) => boolean): Promise<Peeked> {
  const iterator = stream[Symbol.asyncIterator]();
  let [start, isAll] = [Buffer.alloc(0), false];
  while (!isAll && !isEnough(start)) {
    // Doubling keeps the copying linear.
    const parts: Uint8Array[] = [start];
    for (let added = 0; !isAll && added <= start.length; ) {
      const { done, value } = await iterator.next();
      if (done) isAll = true;
      else added += value.length;
      if (!done) parts.push(value);
    }
    start = Buffer.concat(parts);
  }
  async function* chunks(): AsyncIterable<Uint8Array> {
    try {
      yield start;
      if (!isAll) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { start, isAll, chunks: chunks() };
}
