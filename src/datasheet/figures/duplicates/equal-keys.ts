import type { KeyColumn } from '../../../dataset/records/key-batch.ts';

/** With this many keys per 32-bit word of the Bloom filter, about one unique key in fifty is a false positive. */
const KEYS_PER_WORD = 4;

/**
 * Calls `onEqual` for each record whose key an earlier record has, passing the first record with that key too. Records
 * are numbered from 0 across all the columns. Hashes only select candidates: the keys' bytes decide equality.
 */
export function findEqualKeys(columns: KeyColumn[], onEqual: (first: number, repeat: number) => void): void {
  const prefilter = new BloomPrefilter(
    columns.reduce((sum, { bytes, sizes }) => sum + (bytes.length > 0 ? sizes.length : 0), 0),
  );
  for (const column of columns) prefilter.add(column);
  const firstRecords = new KeyTable(columns);
  let start = 0;
  for (const [index, column] of columns.entries()) {
    prefilter.forEachCandidate(column, (row, offset) => {
      const first = firstRecords.firstWithKey(index, row, offset, start + row);
      if (first !== start + row) onEqual(first, start + row);
    });
    start += column.sizes.length;
  }
}

/**
 * Rules out most unique keys cheaply, with two Bloom filters: one of the hashes seen, and one of the hashes that may
 * have been seen twice. A hash sets three bits, all in the same word.
 */
class BloomPrefilter {
  readonly #seen: Int32Array;
  readonly #seenTwice: Int32Array;
  readonly #shift: number;

  constructor(keys: number) {
    const words = powerOfTwo(keys / KEYS_PER_WORD);
    this.#seen = new Int32Array(words);
    this.#seenTwice = new Int32Array(words);
    this.#shift = 32 - Math.log2(words);
  }

  add({ hashes }: KeyColumn): void {
    const [seen, seenTwice, shift] = [this.#seen, this.#seenTwice, this.#shift];
    for (let row = 0; row < hashes.length; row++) {
      const word = (hashes[row] as number) >>> shift;
      const bits = bitsOf(hashes[row] as number);
      const seenBits = seen[word] as number;
      seen[word] = seenBits | bits;
      if ((seenBits & bits) === bits) seenTwice[word] = (seenTwice[word] as number) | bits;
    }
  }

  /** Calls `visit` for each key that may occur more than once, with its row and its offset in the column's bytes. */
  forEachCandidate({ sizes, hashes }: KeyColumn, visit: (row: number, offset: number) => void): void {
    const [seenTwice, shift] = [this.#seenTwice, this.#shift];
    for (let row = 0, offset = 0; row < sizes.length; offset += sizes[row++] as number) {
      const bits = bitsOf(hashes[row] as number);
      if (((seenTwice[(hashes[row] as number) >>> shift] as number) & bits) === bits && sizes[row] !== 0)
        visit(row, offset);
    }
  }
}

function bitsOf(hash: number): number {
  return (1 << hash) | (1 << (hash >>> 5)) | (1 << (Math.imul(hash, 0x85ebca6b) >>> 27));
}

/**
 * The layout of a `KeyTable` slot, which is four 32-bit words: the key's hash, its first record, its column, and its
 * span. The span is the key's offset in the column times 256, plus its size.
 */
const [HASH, RECORD, COLUMN, SPAN, SLOT_WORDS] = [0, 1, 2, 3, 4];

/** A hash table from a key to the first record that has it. */
class KeyTable {
  readonly #columns: KeyColumn[];
  #slots = new Int32Array(SLOT_WORDS << 10);
  #used = 0;

  constructor(columns: KeyColumn[]) {
    this.#columns = columns;
  }

  /** Returns the first record that has this key. If the key is new, stores it under `record` and returns `record`. */
  firstWithKey(column: number, row: number, offset: number, record: number): number {
    const { bytes, sizes, hashes } = this.#columns[column] as KeyColumn;
    const [slots, hash, size] = [this.#slots, hashes[row] as number, sizes[row] as number];
    let at = (hash * SLOT_WORDS) & (slots.length - 1);
    for (; slots[at + SPAN] !== 0; at = (at + SLOT_WORDS) & (slots.length - 1)) {
      if (slots[at + HASH] === hash && this.#slotHasKey(at, bytes, offset, size)) return slots[at + RECORD] as number;
    }
    slots[at + HASH] = hash;
    slots[at + RECORD] = record;
    slots[at + COLUMN] = column;
    slots[at + SPAN] = offset * 256 + size;
    if (++this.#used * SLOT_WORDS > 0.75 * slots.length) this.#grow();
    return record;
  }

  #slotHasKey(at: number, bytes: Uint8Array, offset: number, size: number): boolean {
    const other = this.#columns[this.#slots[at + COLUMN] as number]?.bytes;
    const span = this.#slots[at + SPAN] as number;
    if ((span & 255) !== size) return false;
    for (let index = 0; index < size; index++)
      if (bytes[offset + index] !== other?.[(span >>> 8) + index]) return false;
    return true;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += SLOT_WORDS) {
      if (old[from + SPAN] === 0) continue;
      let at = ((old[from + HASH] as number) * SLOT_WORDS) & (slots.length - 1);
      while (slots[at + SPAN] !== 0) at = (at + SLOT_WORDS) & (slots.length - 1);
      for (let word = 0; word < SLOT_WORDS; word++) slots[at + word] = old[from + word] as number;
    }
    this.#slots = slots;
  }
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(atLeast, 2)));
}
