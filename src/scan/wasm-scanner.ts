import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEAD_LENGTH } from '../model/feed.ts';
import { type KeyBatch, keyColumn } from '../model/key-batch.ts';
import { packageRoot } from '../source/package-root.ts';
import * as at from './protocol.ts';

/** What the scanner calls, as `wasm/host.ts` declares it. */
export interface Host {
  onShape(group: number, plan: number): number;
  onGroup(shape: number, group: number, by: number): void;
  onRecord(shape: number, reasons: number): void;
  onOther(): void;
  takeGroups(): void;
  takeRun(rows: number, idBytes: number, fingerprintBytes: number): void;
}

interface Exports {
  memory: { buffer: ArrayBuffer };
  scan(end: number, firstLine: number, wanted: number, headLength: number): number;
  flush(): void;
}

/** One field of the line at hand, as `wasm/fields.ts` describes it. */
export type Field = Record<'index' | 'start' | 'end' | 'type' | 'signs' | 'firstAt' | 'lastAt' | 'headEnd', number>;

const CALLS = ['onShape', 'onGroup', 'onRecord', 'onOther', 'takeGroups', 'takeRun'] as const;
const LF = 10;

/** The WebAssembly scanner, and what lies in its memory. */
export class WasmScanner {
  static #module?: WebAssembly.Module;
  /** Each instance reserves gigabytes of addresses, so a corpus of many files reuses one. */
  static readonly #idle: WasmScanner[] = [];
  static #isRefused = false;

  host?: Host;
  readonly #exports: Exports;
  readonly #bytes: Buffer;
  readonly #words: Int32Array;
  #end = at.INPUT;

  private constructor() {
    WasmScanner.#module ??= new WebAssembly.Module(readFileSync(join(packageRoot(), 'dist/scanner.wasm')));
    const calls = CALLS.map((name) => [name, (a: number, b: number, c: number) => this.host?.[name](a, b, c)]);
    const instance = new WebAssembly.Instance(WasmScanner.#module, { host: Object.fromEntries(calls) });
    this.#exports = instance.exports as Exports;
    this.#bytes = Buffer.from(this.#exports.memory.buffer);
    this.#words = new Int32Array(this.#exports.memory.buffer);
  }

  /** Nothing under `--jitless`, or where `ulimit -v` leaves too few addresses. */
  static take(): WasmScanner | undefined {
    if (WasmScanner.#idle.length > 0 || WasmScanner.#isRefused || typeof WebAssembly === 'undefined')
      return WasmScanner.#idle.pop();
    try {
      return new WasmScanner();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      WasmScanner.#isRefused = true;
      return undefined;
    }
  }

  /** Gives the host what is left. A machine whose host has thrown is never released, and so never reused. */
  release(): void {
    this.#exports.flush();
    this.host = undefined;
    WasmScanner.#idle.push(this);
  }

  /** Copies whole lines in, and gives that copy; or nothing if they do not fit. */
  load(parts: readonly Uint8Array[]): Buffer | undefined {
    if (parts.reduce((size, { length }) => size + length, 0) >= at.INPUT_BYTES) return undefined;
    this.#end = at.INPUT;
    for (const part of parts) {
      // `set` would copy from shared memory a word at a time.
      if (part.length > 0) this.#bytes.fill(part, this.#end, this.#end + part.length);
      this.#end += part.length;
    }
    if (this.#bytes[this.#end - 1] !== LF) this.#bytes[this.#end++] = LF;
    return this.#bytes.subarray(at.INPUT, this.#end);
  }

  /** Gives the number of the next line. */
  scan(firstLine: number, wanted: number): number {
    return this.#exports.scan(this.#end, firstLine, wanted, HEAD_LENGTH);
  }

  get line(): number {
    return this.#word(at.LINE, 0);
  }

  get lineStart(): number {
    return this.#word(at.LINE, 1);
  }

  get lineEnd(): number {
    return this.#word(at.LINE, 2);
  }

  /** The fields whose values have at least this many bytes. */
  fields(least = 0): Field[] {
    const fields: Field[] = [];
    for (let index = 0; index < this.#word(at.LINE, 3); index++) {
      const row = at.FIELDS + index * at.FIELD_WORDS * 4;
      if (this.#word(row, 1) - this.#word(row, 0) < least) continue;
      fields.push({
        index,
        start: this.#word(row, 0),
        end: this.#word(row, 1),
        type: this.#word(row, 2),
        signs: this.#word(row, 3),
        firstAt: this.#word(row, 4),
        lastAt: this.#word(row, 5),
        headEnd: this.#word(row, 6),
      });
    }
    return fields;
  }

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

  recordsIn(group: number): number {
    return this.#word(group, 0);
  }

  /** Gives the size in bytes. */
  write(address: number, words: readonly number[]): number {
    this.#words.set(words, address / 4);
    return words.length * 4;
  }

  /** A copy of the open run. */
  run(file: string, rows: number, idBytes: number, fingerprintBytes: number): KeyBatch {
    const copy = (start: number, size: number): Uint8Array => new Uint8Array(this.bytes(start, start + size));
    const column = (start: number, size: number): KeyBatch['id'] =>
      keyColumn(copy(start + at.RUN_ROWS, size), copy(start, rows));
    return {
      file,
      lines: new Uint32Array(copy(at.RUN_LINES, rows * 4).buffer),
      id: column(at.RUN_COLUMNS, idBytes),
      fingerprint: column(at.RUN_COLUMNS + at.COLUMN_BYTES, fingerprintBytes),
    };
  }

  #word(address: number, index: number): number {
    return this.#words[address / 4 + index] as number;
  }
}
