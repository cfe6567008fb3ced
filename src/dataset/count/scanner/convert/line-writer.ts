import { releaseChunk, takeBuffer } from '../../../git/chunks.ts';
import { isFields, type Value } from '../../../records/record.ts';
import type { Lines } from '../block.ts';
import { FULL_BYTES } from './protocol.ts';

const [LF, QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT] = [10, 34, 92, 123, 125];
/** Up to this length, a loop copies bytes faster than a call into Node does. */
const SHORT_BYTES = 128;
/** A loop copies four bytes at a time, and so may read and write this many too many. */
const SPARE_BYTES = 4;
const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, byte) =>
  JSON.stringify(String.fromCharCode(byte)).slice(1, -1),
);

/** Pieces of JSON that are encoded once, to be written on many lines. They share a buffer, which the CPU can cache. */
export class Encoded {
  readonly bytes: Buffer;
  readonly view: DataView;
  /** Where each piece starts, and where the last ends. */
  readonly offsets: Int32Array;

  constructor(pieces: string[]) {
    this.bytes = Buffer.alloc(pieces.reduce((size, piece) => size + Buffer.byteLength(piece), SPARE_BYTES));
    this.view = viewOf(this.bytes);
    this.offsets = new Int32Array(pieces.length + 1);
    let end = 0;
    for (const [index, piece] of pieces.entries()) {
      end += this.bytes.write(piece, end);
      this.offsets[index + 1] = end;
    }
  }
}

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Writes a value as the JSON that `parseRecord` reads back exactly. */
export function toJson(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return value > 0 ? '1e999' : '-1e999';
    // Without an exponent, a number this large would be read back as a bigint.
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (!isFields(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, item]) => `${JSON.stringify(name)}:${toJson(item)}`)
    .join(',')}}`;
}

/** Builds blocks of JSON Lines. Each field must be written with a comma before it. */
export class LineWriter {
  #bytes = takeBuffer();
  #view = viewOf(this.#bytes);
  #limit = this.#bytes.length - SPARE_BYTES;
  #end = 0;
  #lineStart = 0;
  #count = 0;

  get isFull(): boolean {
    return this.#end >= FULL_BYTES;
  }

  writeJson(json: string): void {
    this.#reserve(3 * json.length);
    this.#end += this.#bytes.write(json, this.#end);
  }

  writeEncoded({ bytes, view, offsets }: Encoded, piece: number): void {
    const start = offsets[piece] as number;
    const length = (offsets[piece + 1] as number) - start;
    this.#reserve(length);
    const output = this.#view;
    const end = this.#end;
    if (length > SHORT_BYTES) this.#bytes.fill(bytes.subarray(start, start + length), end, end + length);
    else for (let at = 0; at < length; at += 4) output.setInt32(end + at, view.getInt32(start + at, true), true);
    this.#end = end + length;
  }

  /** Writes UTF-8 text as a JSON string. The scanner checks that it is valid UTF-8. */
  writeText(text: DataView, start: number, stop: number): void {
    this.#reserve(6 * (stop - start) + 2);
    const output = this.#view;
    let at = start;
    let end = this.#end;
    output.setUint8(end++, QUOTE);
    while (at < stop) {
      for (; at + 4 <= stop; at += 4, end += 4) {
        const word = text.getInt32(at, true);
        if (needsEscape(word)) break;
        output.setInt32(end, word, true);
      }
      if (at === stop) break;
      const byte = text.getUint8(at++);
      if (byte >= 32 && byte !== QUOTE && byte !== BACKSLASH) output.setUint8(end++, byte);
      else {
        const escaped = ESCAPES[byte] as string;
        for (let index = 0; index < escaped.length; index++) output.setUint8(end++, escaped.charCodeAt(index));
      }
    }
    output.setUint8(end++, QUOTE);
    this.#end = end;
  }

  endLine(): void {
    this.#reserve(2);
    this.#bytes[this.#lineStart] = OPEN_OBJECT;
    this.#bytes[this.#end++] = CLOSE_OBJECT;
    this.#bytes[this.#end++] = LF;
    this.#lineStart = this.#end;
    this.#count++;
  }

  /** Returns the lines that have been ended, and starts a new block. */
  take(): Lines {
    const lines = { parts: [this.#bytes.subarray(0, this.#end)], count: this.#count };
    this.#use(takeBuffer());
    [this.#end, this.#lineStart, this.#count] = [0, 0, 0];
    return lines;
  }

  #reserve(size: number): void {
    if (this.#end + size > this.#limit) this.#grow(size);
  }

  #grow(size: number): void {
    const larger = takeBuffer(2 * (this.#end + size + SPARE_BYTES));
    this.#bytes.copy(larger, 0, 0, this.#end);
    releaseChunk(this.#bytes);
    this.#use(larger);
  }

  #use(bytes: Buffer): void {
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
    this.#limit = bytes.length - SPARE_BYTES;
  }
}

/** Whether one of a word's four bytes is a control character, a quote or a backslash. */
function needsEscape(word: number): boolean {
  // Subtracting from a byte that is too small sets its high bit. `~word` rules out the bytes beyond ASCII.
  const borrows = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return (borrows & ~word & 0x80808080) !== 0;
}
