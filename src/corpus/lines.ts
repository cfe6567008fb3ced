import { MOST_RECORD_BYTES, type Piece, tooLarge } from './piece.ts';

const LF = 10;
const CR = 13;

/** Splits bytes into lines that keep their ends: LF, CRLF or CR. */
export async function* readLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  file: string,
): AsyncIterable<Piece[]> {
  let line = 1;
  let held: Uint8Array[] = [];
  let heldBytes = 0;

  const hold = (bytes: Uint8Array): void => {
    held.push(bytes);
    heldBytes += bytes.length;
    if (heldBytes > MOST_RECORD_BYTES + 2) throw tooLarge({ file, line });
  };
  const end = (last: Uint8Array): Piece => {
    if (heldBytes === 0) return { line: line++, bytes: last };
    hold(last);
    const bytes = Buffer.concat(held);
    [held, heldBytes] = [[], 0];
    return { line: line++, bytes };
  };

  for await (const data of chunks) {
    if (data.length === 0) continue;
    const chunk = Buffer.from(data.buffer, data.byteOffset, data.length);
    const lines: Piece[] = [];
    // A CR at the end of the last chunk waited to see whether an LF follows.
    if (held.at(-1)?.at(-1) === CR && chunk[0] !== LF) lines.push(end(chunk.subarray(0, 0)));
    let start = 0;
    let lf = chunk.indexOf(LF);
    let cr = chunk.indexOf(CR);
    for (;;) {
      const isLoneCr = cr !== -1 && (lf === -1 ? cr < chunk.length - 1 : cr < lf - 1);
      const at = isLoneCr ? cr : lf;
      if (at === -1) break;
      lines.push(end(chunk.subarray(start, at + 1)));
      start = at + 1;
      if (lf !== -1 && lf < start) lf = chunk.indexOf(LF, start);
      if (cr !== -1 && cr < start) cr = chunk.indexOf(CR, start);
    }
    if (start < chunk.length) hold(chunk.subarray(start));
    yield lines;
  }
  if (heldBytes > 0) yield [end(new Uint8Array())];
}

/** A file's last line may have no end, and needs one when another comes to follow it. */
export function betweenLines({ bytes }: Piece, next: Piece): string {
  if (bytes.at(-1) === LF || bytes.at(-1) === CR) return '';
  return next.bytes.at(-2) === CR ? '\r\n' : '\n';
}
