import { HEADER_SEARCH_LENGTH } from '../../records/feed.ts';
import { type KeyBatch, keyColumn } from '../../records/key-batch.ts';
import { instantiate } from './instantiate.ts';
import * as protocol from './protocol.ts';

/** The callbacks that WebAssembly imports. `wasm/host.ts` declares and documents them under the same names. */
export interface Host {
  onShape(group: number, plan: number): number;
  onGroup(shape: number, group: number, by: number): void;
  onRecord(shape: number, reasons: number): void;
  onRejectedLine(): void;
  takeGroups(): void;
  takeKeyBatch(rows: number, idBytes: number, fingerprintBytes: number): void;
}

interface Exports {
  memory: { buffer: ArrayBuffer };
  scan(end: number, firstLine: number, wantedReasons: number, headLength: number): number;
  flush(): void;
  flushKeys(): void;
  appendCanonicalText(to: number, index: number): number;
}

/** One field of the current line. `wasm/fields.ts` documents the properties. */
export type Field = Record<
  'index' | 'start' | 'end' | 'type' | 'patterns' | 'firstAtSign' | 'lastAtSign' | 'headEnd',
  number
>;

const HOST_CALLBACKS = ['onShape', 'onGroup', 'onRecord', 'onRejectedLine', 'takeGroups', 'takeKeyBatch'] as const;
const LF = 10;

/** Wraps one instance of the WebAssembly scanner, and reads and writes its memory. */
export class WasmScanner {
  /** Released instances, kept for the next file because each one reserves gigabytes of address space. */
  static readonly #idle: WasmScanner[] = [];

  host?: Host;
  readonly #exports: Exports;
  readonly #bytes: Buffer;
  readonly #words: Int32Array;
  #inputEnd = protocol.INPUT;

  private constructor(exports: Exports) {
    this.#exports = exports;
    this.#bytes = Buffer.from(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
  }

  /** Returns an idle scanner or a new one. Returns undefined if WebAssembly cannot run. */
  static take(): WasmScanner | undefined {
    if (WasmScanner.#idle.length > 0) return WasmScanner.#idle.pop();
    const callbacks = HOST_CALLBACKS.map((name) => [
      name,
      (a: number, b: number, c: number) => scanner?.host?.[name](a, b, c),
    ]);
    const exports = instantiate<Exports>('scanner', Object.fromEntries(callbacks));
    const scanner: WasmScanner | undefined = exports && new WasmScanner(exports);
    return scanner;
  }

  /** Passes the remaining groups and keys to the host, if it has one, and makes this instance available for reuse. */
  release(): void {
    this.#exports.flush();
    this.host = undefined;
    WasmScanner.#idle.push(this);
  }

  /** Copies a block of lines into the scanner's memory and returns the copy. Returns undefined if it does not fit. */
  load(parts: readonly Uint8Array[]): Buffer | undefined {
    if (parts.reduce((size, { length }) => size + length, 0) >= protocol.INPUT_BYTES) return undefined;
    this.#inputEnd = protocol.INPUT;
    for (const part of parts) {
      // `fill` is faster here than `set`, which copies from shared memory one word at a time.
      if (part.length > 0) this.#bytes.fill(part, this.#inputEnd, this.#inputEnd + part.length);
      this.#inputEnd += part.length;
    }
    if (this.#bytes[this.#inputEnd - 1] !== LF) this.#bytes[this.#inputEnd++] = LF;
    return this.#bytes.subarray(protocol.INPUT, this.#inputEnd);
  }

  /** Scans the loaded block and returns the next line's number. `wantedReasons` is a set of `FOR_*` flags. */
  scan(firstLine: number, wantedReasons: number): number {
    return this.#exports.scan(this.#inputEnd, firstLine, wantedReasons, HEADER_SEARCH_LENGTH);
  }

  /** Passes the keys that have been gathered so far to the host. */
  flushKeys(): void {
    this.#exports.flushKeys();
  }

  get line(): number {
    return this.#word(protocol.LINE, 0);
  }

  get lineStart(): number {
    return this.#word(protocol.LINE, 1);
  }

  get lineEnd(): number {
    return this.#word(protocol.LINE, 2);
  }

  /** Returns the current line's fields, except those whose values are shorter than `minBytes`. */
  fields(minBytes = 0): Field[] {
    const fields: Field[] = [];
    for (let index = 0; index < this.#word(protocol.LINE, 3); index++) {
      const row = protocol.FIELDS + index * protocol.FIELD_WORDS * 4;
      if (this.#word(row, 1) - this.#word(row, 0) >= minBytes) fields.push(this.field(index));
    }
    return fields;
  }

  field(index: number): Field {
    const row = protocol.FIELDS + index * protocol.FIELD_WORDS * 4;
    return {
      index,
      start: this.#word(row, 0),
      end: this.#word(row, 1),
      type: this.#word(row, 2),
      patterns: this.#word(row, 3),
      firstAtSign: this.#word(row, 4),
      lastAtSign: this.#word(row, 5),
      headEnd: this.#word(row, 6),
    };
  }

  /** Returns the current line's field names, which it parses from the text between the values. */
  names(): string[] {
    return this.fields().map(({ start }, index, fields) => {
      const between = this.text(fields[index - 1]?.end ?? this.lineStart, start);
      return JSON.parse(between.slice(between.indexOf('"'), between.lastIndexOf(':')));
    });
  }

  bytes(start: number, end: number): Buffer {
    return this.#bytes.subarray(start, end);
  }

  text(start: number, end: number): string {
    return this.#bytes.toString('utf8', start, end);
  }

  /** Writes a string field at `to` as `JSON.stringify` would. Returns where that ends, or 0 if it cannot be done. */
  appendCanonicalText(to: number, index: number): number {
    return this.#exports.appendCanonicalText(to, index);
  }

  /** Writes text at `to`, and returns where it ends. */
  append(to: number, text: string | Uint8Array): number {
    if (typeof text === 'string') return to + this.#bytes.write(text, to);
    this.#bytes.set(text, to);
    return to + text.length;
  }

  recordsIn(group: number): number {
    return this.#word(group, 0);
  }

  /** Sets a group's flags. Its records, from the current one on, are passed to the host for each `FOR_*` among them. */
  setFlags(group: number, flags: number): void {
    this.#words[group / 4 + 2] = flags;
  }

  /** Writes 32-bit words into the scanner's memory, and returns the number of bytes written. */
  write(address: number, words: readonly number[]): number {
    this.#words.set(words, address / 4);
    return words.length * 4;
  }

  /** Copies the current batch of ids and fingerprints out of the scanner's memory. */
  keyBatch(file: string, rows: number, idBytes: number, fingerprintBytes: number): KeyBatch {
    const copy = (start: number, size: number): Uint8Array => new Uint8Array(this.bytes(start, start + size));
    const column = (start: number, size: number): KeyBatch['id'] =>
      keyColumn(copy(start + protocol.BATCH_ROWS, size), copy(start, rows));
    return {
      file,
      lines: new Uint32Array(copy(protocol.BATCH_LINES, rows * 4).buffer),
      id: column(protocol.BATCH_COLUMNS, idBytes),
      fingerprint: column(protocol.BATCH_COLUMNS + protocol.COLUMN_BYTES, fingerprintBytes),
    };
  }

  #word(address: number, index: number): number {
    return this.#words[address / 4 + index] as number;
  }
}
