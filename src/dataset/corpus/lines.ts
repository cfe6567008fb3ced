import type { Position } from '../text/position.ts';
import { MAX_RECORD_BYTES, type Piece, tooLarge } from './piece.ts';

const LF = 10;
const CR = 13;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Splits bytes into lines that keep their ends: LF, CRLF or CR. */
export async function* readLines(chunks: Chunks, file: string): AsyncIterable<Piece[]> {
  let line = 1;
  for await (const parts of wholeLines(chunks, () => ({ file, line }))) {
    const lines = splitLines(Buffer.concat(parts), line);
    line += lines.length;
    yield lines;
  }
}

/**
 * Regroups a stream into blocks that end at line ends, each as a list of byte ranges. A chunk's unfinished line is
 * copied, so the chunk's buffer can be reused. `nextPosition` says where the next block starts, for error messages.
 */
export async function* wholeLines(chunks: Chunks, nextPosition: () => Position): AsyncIterable<Uint8Array[]> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (const data of chunks) {
    const chunk = Buffer.from(data.buffer, data.byteOffset, data.length);
    // Never cut after a CR that ends the chunk, since an LF may follow in the next.
    const end = chunk.lastIndexOf(LF) + 1 || chunk.subarray(0, -1).lastIndexOf(CR) + 1;
    const firstEnd = (): number => (end > 0 ? chunk.findIndex((byte) => byte === LF || byte === CR) : chunk.length);
    if (heldBytes + chunk.length > MAX_RECORD_BYTES && heldBytes + firstEnd() > MAX_RECORD_BYTES + 1)
      throw tooLarge(nextPosition());
    if (end > 0) {
      yield [...held, chunk.subarray(0, end)];
      held = [];
      heldBytes = 0;
    }
    if (end < chunk.length) held.push(Buffer.alloc(chunk.length - end, chunk.subarray(end)));
    heldBytes += chunk.length - end;
  }
  if (heldBytes > 0) yield held;
}

/** Counts the lines that `splitLines` would give for a block from `wholeLines`. */
export function countLines(parts: readonly Uint8Array[]): number {
  let count = 0;
  let last: number | undefined;
  for (const { buffer, byteOffset, length } of parts.filter((part) => part.length > 0)) {
    const bytes = Buffer.from(buffer, byteOffset, length);
    for (let at = bytes.indexOf(LF); at !== -1; at = bytes.indexOf(LF, at + 1)) count++;
    for (let at = bytes.indexOf(CR); at !== -1; at = bytes.indexOf(CR, at + 1)) if (bytes[at + 1] !== LF) count++;
    if (last === CR && bytes[0] === LF) count--;
    last = bytes.at(-1);
  }
  return last === LF || last === CR ? count : count + 1;
}

export function splitLines(bytes: Uint8Array, firstLine: number): Piece[] {
  return lineEnds(bytes).map((end, index, ends) => ({
    line: firstLine + index,
    bytes: bytes.subarray(index === 0 ? 0 : ends[index - 1], end),
  }));
}

/** Lists the offset just after each line. */
export function lineEnds({ buffer, byteOffset, length }: Uint8Array): number[] {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const ends: number[] = [];
  let lf = bytes.indexOf(LF);
  let cr = bytes.indexOf(CR);
  for (let start = 0; start < length; ) {
    const isLoneCr = cr !== -1 && (lf === -1 || cr < lf - 1);
    start = (isLoneCr ? cr : lf) + 1 || length;
    ends.push(start);
    if (lf !== -1 && lf < start) lf = bytes.indexOf(LF, start);
    if (cr !== -1 && cr < start) cr = bytes.indexOf(CR, start);
  }
  return ends;
}

/**
 * Returns the line end to write between two pieces. It is empty unless the first lacks one, as a file's last line may.
 */
export function betweenLines({ bytes }: Piece, next: Piece): string {
  if (bytes.at(-1) === LF || bytes.at(-1) === CR) return '';
  return next.bytes.at(-2) === CR ? '\r\n' : '\n';
}
