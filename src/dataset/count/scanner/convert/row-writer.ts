import { takeBuffer } from '../../../git/chunks.ts';
import { type Lines, NotConvertible } from '../block.ts';
import { instantiate } from '../instantiate.ts';
import type { Dictionary, ParquetPage } from './parquet-pages.ts';
import * as protocol from './protocol.ts';

interface Exports {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  convertRows(pages: number, columns: number, rows: number): number;
}

/** One field of a row group. */
export interface Column {
  /** The JSON that goes before each value, from a comma to a colon. */
  name: string;
  pages: Iterator<ParquetPage, undefined>;
}

/** Space in the converter's memory, which the next page of the same column uses again. */
interface Area {
  address: number;
  capacity: number;
}

interface LoadedColumn extends Column {
  /** How many rows of the current page have not been written. */
  rows: number;
  dictionary?: Dictionary;
  areas: Record<'name' | 'levels' | 'values' | 'offsets' | 'entries', Area>;
}

const MEMORY_PAGE_BYTES = 1 << 16;
/** V8 collects all garbage each time that the memory grows, whereas memory that is never written costs nothing. */
const MIN_GROWTH_BYTES = 128 << 20;

/**
 * Writes the rows of a Parquet file as lines. It has an instance of the WebAssembly converter to itself, and keeps one page
 * of each column there, after the memory that the converter starts with.
 */
export class RowWriter {
  /** Released instances, kept for the next file because each one reserves gigabytes of address space. */
  static readonly #idle: Exports[] = [];

  readonly #wasm: Exports;
  #memory: Buffer;
  #memoryEnd = protocol.MEMORY_BYTES;

  constructor() {
    const wasm = RowWriter.#idle.pop() ?? instantiate<Exports>('converter');
    if (!wasm) throw new NotConvertible();
    this.#wasm = wasm;
    this.#memory = Buffer.from(wasm.memory.buffer);
  }

  release(): void {
    RowWriter.#idle.push(this.#wasm);
  }

  /** Writes one row group. */
  *lines(given: Column[], rows: number): Iterable<Lines> {
    this.#memoryEnd = protocol.MEMORY_BYTES;
    this.#clearOutput();
    const table = this.#allocate(4 * protocol.PAGE_WORDS * given.length);
    const columns = given.map((column) => ({ ...column, rows: 0, areas: emptyAreas() }));
    for (let left = rows; left > 0; ) {
      for (const [index, column] of columns.entries())
        while (column.rows === 0) this.#loadPage(column, table + 4 * protocol.PAGE_WORDS * index);
      const before = this.#progress(protocol.RECORDS);
      const loaded = columns.reduce((least, column) => Math.min(least, column.rows), left);
      const outcome = this.#wasm.convertRows(table, columns.length, loaded);
      if (outcome === protocol.IS_UNUSUAL) throw new NotConvertible();
      const written = this.#progress(protocol.RECORDS) - before;
      for (const column of columns) column.rows -= written;
      left -= written;
      if (outcome === protocol.OUTPUT_IS_FULL || left === 0) yield this.#takeOutput();
    }
  }

  /** Loads a column's next page, and describes it at `address` as `Page` in `wasm/convert/parquet.ts`. */
  #loadPage(column: LoadedColumn, address: number): void {
    const { value: page } = column.pages.next();
    if (!page) throw new NotConvertible();
    const { levels, values, dictionary } = page;
    const { areas } = column;
    if (dictionary && dictionary !== column.dictionary) {
      this.#load(areas.offsets, dictionary.offsets);
      this.#load(areas.entries, dictionary.entries);
      column.dictionary = dictionary;
    }
    const words = [
      ...this.#load(areas.name, Buffer.from(column.name)),
      levels ? this.#load(areas.levels, levels)[0] : 0,
      ...this.#load(areas.values, values),
      ...(dictionary ? [areas.offsets.address, dictionary.offsets.length - 1, areas.entries.address] : [0]),
    ];
    for (const [index, word] of words.entries()) this.#memory.writeUInt32LE(word, address + 4 * index);
    column.rows = page.rows;
  }

  /** Copies data into an area, which moves if it is too small. Returns where the copy starts and ends. */
  #load(area: Area, { buffer, byteOffset, byteLength }: ArrayBufferView): [start: number, end: number] {
    if (byteLength > area.capacity) {
      area.capacity = Math.max(byteLength, 2 * area.capacity);
      area.address = this.#allocate(area.capacity);
    }
    this.#memory.set(new Uint8Array(buffer, byteOffset, byteLength), area.address);
    return [area.address, area.address + byteLength];
  }

  #allocate(bytes: number): number {
    const address = this.#memoryEnd;
    this.#memoryEnd += bytes + (-bytes & 15);
    const missing = this.#memoryEnd + protocol.PADDING - this.#memory.length;
    if (missing > 0) {
      this.#wasm.memory.grow(Math.ceil(Math.max(missing, MIN_GROWTH_BYTES) / MEMORY_PAGE_BYTES));
      this.#memory = Buffer.from(this.#wasm.memory.buffer);
    }
    return address;
  }

  #takeOutput(): Lines {
    const text = this.#memory.subarray(protocol.OUTPUT, this.#progress(protocol.OUTPUT_END));
    const lines = {
      parts: [takeBuffer(text.length).subarray(0, text.length).fill(text)],
      count: this.#progress(protocol.RECORDS),
    };
    this.#clearOutput();
    return lines;
  }

  #clearOutput(): void {
    this.#memory.writeInt32LE(protocol.OUTPUT, protocol.PROGRESS + 4 * protocol.OUTPUT_END);
    this.#memory.writeInt32LE(0, protocol.PROGRESS + 4 * protocol.RECORDS);
  }

  #progress(index: number): number {
    return this.#memory.readInt32LE(protocol.PROGRESS + 4 * index);
  }
}

function emptyAreas(): LoadedColumn['areas'] {
  const area = (): Area => ({ address: 0, capacity: 0 });
  return { name: area(), levels: area(), values: area(), offsets: area(), entries: area() };
}
