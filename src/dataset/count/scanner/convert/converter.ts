import { recycled, takeBuffer } from '../../../git/chunks.ts';
import { type Lines, NotConvertible } from '../block.ts';
import { instantiate } from '../instantiate.ts';
import * as protocol from './protocol.ts';

interface Exports {
  memory: { buffer: ArrayBuffer };
  convertArray(): number;
  hashLines(end: number, key0: bigint, key1: bigint): number;
  convertCsv(columns: number, delimiter: number, hasQuotes: boolean, isPadded: boolean): number;
}

const { AT, INPUT_END, OUTPUT_END, RECORDS, LINE, EXPECTS, PROGRESS_WORDS } = protocol;
const SLICE_BYTES = 1 << 20;
const LF = 10;

let sharedExports: Exports | undefined;

/** Rewrites one file as JSON Lines, with the WebAssembly converter. All the files of a thread share one instance. */
export class Converter {
  readonly wasm: Exports;
  readonly memory: Buffer;
  readonly #progress: Int32Array;
  #output: Lines[] = [];

  constructor() {
    sharedExports ??= instantiate<Exports>('converter');
    if (!sharedExports) throw new NotConvertible();
    this.wasm = sharedExports;
    this.memory = Buffer.from(this.wasm.memory.buffer);
    this.#progress = new Int32Array(this.wasm.memory.buffer, protocol.PROGRESS, PROGRESS_WORDS);
  }

  /**
   * Loads a stream piece by piece, and yields the lines that `convert` makes of it. `convert` must take all the whole
   * records from `input`. The last piece ends in LF, and must be used up.
   */
  async *lines(chunks: AsyncIterable<Uint8Array>, convert: (isLast: boolean) => void): AsyncIterable<Lines> {
    let progress = Int32Array.of(0, 0, 0, 0, 1);
    let rest = new Uint8Array();
    const step = (slice: Uint8Array, isLast: boolean): Lines[] => {
      this.#load(progress, [rest, slice]);
      convert(isLast);
      this.#takeOutput();
      // Another file may use the instance before the next piece arrives.
      [progress, rest] = [this.#progress.slice(), new Uint8Array(this.input)];
      return this.#output.splice(0);
    };
    for await (const chunk of recycled(chunks))
      for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield* step(chunk.subarray(at, at + SLICE_BYTES), false);
    yield* step(Uint8Array.of(LF), true);
    if (rest.length > 0) throw new NotConvertible();
  }

  /** Calls one of the converter's functions until it needs more input, or meets an unusual record. Returns which. */
  run(convert: () => number): number {
    let outcome = convert();
    for (; outcome === protocol.OUTPUT_IS_FULL; outcome = convert()) this.#takeOutput();
    return outcome;
  }

  /** The loaded bytes that have not been converted yet. */
  get input(): Buffer {
    return this.memory.subarray(this.#progress[AT], this.#progress[INPUT_END]);
  }

  get line(): number {
    return this.#progress[LINE] as number;
  }

  get isArrayClosed(): boolean {
    return this.#progress[EXPECTS] === protocol.EXPECTS_NOTHING;
  }

  /** Passes over some input that the host has read itself. `json` is its record, if it has one. */
  skip(bytes: number, lines: number, json: string | undefined): void {
    const [at = 0, inputEnd = 0, outputEnd = 0, records = 0, line = 0] = this.#progress;
    const size = json === undefined ? 0 : this.memory.write(`${json}\n`, outputEnd);
    this.memory.writeInt32LE(line, protocol.LINES + 4 * records);
    this.memory.writeInt32LE(0, protocol.ITEMS + 4 * records);
    this.#progress.set([at + bytes, inputEnd, outputEnd + size, records + Math.sign(size), line + lines]);
  }

  /** Hashes some lines. The result has three words for each, as `wasm/convert/hash-lines.ts` says, until the next call. */
  hashLines(parts: Uint8Array[], key: Buffer): Int32Array {
    this.#load(new Int32Array(), parts);
    const count = this.wasm.hashLines(
      this.#progress[INPUT_END] as number,
      key.readBigUInt64LE(0),
      key.readBigUInt64LE(8),
    );
    return new Int32Array(this.memory.buffer, protocol.OUTPUT, 3 * count);
  }

  #load(progress: Int32Array, parts: Uint8Array[]): void {
    let end = protocol.INPUT;
    for (const part of parts) {
      if (end + part.length > protocol.INPUT + protocol.INPUT_BYTES) throw new NotConvertible();
      // `fill` is faster here than `set`, which copies from shared memory one word at a time.
      if (part.length > 0) this.memory.fill(part, end, end + part.length);
      end += part.length;
    }
    this.memory.fill(LF, end, end + protocol.PADDING);
    this.#progress.fill(0).set(progress);
    this.#progress.set([protocol.INPUT, end, protocol.OUTPUT, 0]);
  }

  #takeOutput(): void {
    const count = this.#progress[RECORDS] as number;
    if (count === 0) return;
    const text = this.memory.subarray(protocol.OUTPUT, this.#progress[OUTPUT_END]);
    const wordsAt = (address: number): Uint32Array => new Uint32Array(this.memory.buffer, address, count).slice();
    const items = wordsAt(protocol.ITEMS);
    this.#output.push({
      parts: [takeBuffer(text.length).subarray(0, text.length).fill(text)],
      count,
      origins: { lines: wordsAt(protocol.LINES), items: items.some(Boolean) ? items : undefined },
    });
    this.#progress.set([protocol.OUTPUT, 0], OUTPUT_END);
  }
}
