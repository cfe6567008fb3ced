import type { KeyColumn } from '../../model/key-batch.ts';

/** At this many keys to a word of the sieve, about one in fifty gets through it by chance. */
const KEYS_PER_WORD = 4;

/**
 * Calls `found` for each record whose key an earlier one has, with the first that has it. Records are numbered
 * through the columns. A hash only picks the keys to compare: their bytes decide.
 */
export function findEqualKeys(columns: KeyColumn[], found: (first: number, twin: number) => void): void {
  const sieve = new BloomPrefilter(
    columns.reduce((sum, { bytes, sizes }) => sum + (bytes.length > 0 ? sizes.length : 0), 0),
  );
  for (const column of columns) sieve.add(column);
  const firsts = new KeyTable(columns);
  let start = 0;
  for (const [index, column] of columns.entries()) {
    sieve.sift(column, (row, offset) => {
      const first = firsts.firstWithKey(index, row, offset, start + row);
      if (first !== start + row) found(first, start + row);
    });
    start += column.sizes.length;
  }
}

/** Two Bloom filters, with a hash's three bits in one word: the hashes seen, and those that may have been seen twice. */
class BloomPrefilter {
  readonly #seen: Int32Array;
  readonly #twice: Int32Array;
  readonly #shift: number;

  constructor(keys: number) {
    const words = powerOfTwo(keys / KEYS_PER_WORD);
    this.#seen = new Int32Array(words);
    this.#twice = new Int32Array(words);
    this.#shift = 32 - Math.log2(words);
  }

  add({ hashes }: KeyColumn): void {
    const [seen, twice, shift] = [this.#seen, this.#twice, this.#shift];
    for (let row = 0; row < hashes.length; row++) {
      const word = (hashes[row] as number) >>> shift;
      const bits = bitsOf(hashes[row] as number);
      const known = seen[word] as number;
      seen[word] = known | bits;
      if ((known & bits) === bits) twice[word] = (twice[word] as number) | bits;
    }
  }

  /** Visits the keys that may have a twin, each with its offset in the column's bytes. */
  sift({ sizes, hashes }: KeyColumn, visit: (row: number, offset: number) => void): void {
    const [twice, shift] = [this.#twice, this.#shift];
    for (let row = 0, offset = 0; row < sizes.length; offset += sizes[row++] as number) {
      const bits = bitsOf(hashes[row] as number);
      if (((twice[(hashes[row] as number) >>> shift] as number) & bits) === bits && sizes[row] !== 0)
        visit(row, offset);
    }
  }
}

function bitsOf(hash: number): number {
  return (1 << hash) | (1 << (hash >>> 5)) | (1 << (Math.imul(hash, 0x85ebca6b) >>> 27));
}

/** A slot's words: the key's hash, its first record, its column, and its offset there times 256 plus its size. */
const [HASH, RECORD, COLUMN, SPAN, SLOT_WORDS] = [0, 1, 2, 3, 4];

/** A hash table from a key to the first record that has it. */
class KeyTable {
  readonly #columns: KeyColumn[];
  #slots = new Int32Array(SLOT_WORDS << 10);
  #used = 0;

  constructor(columns: KeyColumn[]) {
    this.#columns = columns;
  }

  /** Gives the record that has this key already, or else `record`, which then has it. */
  firstWithKey(column: number, row: number, offset: number, record: number): number {
    const { bytes, sizes, hashes } = this.#columns[column] as KeyColumn;
    const [slots, hash, size] = [this.#slots, hashes[row] as number, sizes[row] as number];
    let at = (hash * SLOT_WORDS) & (slots.length - 1);
    for (; slots[at + SPAN] !== 0; at = (at + SLOT_WORDS) & (slots.length - 1)) {
      if (slots[at + HASH] === hash && this.#holds(at, bytes, offset, size)) return slots[at + RECORD] as number;
    }
    slots[at + HASH] = hash;
    slots[at + RECORD] = record;
    slots[at + COLUMN] = column;
    slots[at + SPAN] = offset * 256 + size;
    if (++this.#used * SLOT_WORDS > 0.75 * slots.length) this.#grow();
    return record;
  }

  #holds(at: number, bytes: Uint8Array, offset: number, size: number): boolean {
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
