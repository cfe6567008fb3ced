import type { KeyColumn } from '../model/run.ts';

/** Bits of the sieve for each key. About one key in this many gets through it by chance. */
const SIEVE_BITS = 16;

/**
 * Calls `found` for each record whose key an earlier one has, with the first that has it. Records are numbered
 * through the columns. A hash only picks the keys to compare: their bytes decide.
 */
export function findTwins(columns: KeyColumn[], found: (first: number, twin: number) => void): void {
  const { shared, suspects } = sieve(columns);
  const mask = powerOfTwo(1.25 * suspects) - 1;
  // A slot is a key's hash, its record, its column, and its place there times 256 plus its size.
  const [hashAt, recordAt, columnAt] = [new Int32Array(mask + 1), new Uint32Array(mask + 1), new Uint32Array(mask + 1)];
  const spanAt = new Uint32Array(mask + 1);

  const isAt = (slot: number, bytes: Uint8Array, start: number, size: number): boolean => {
    const [other, span] = [columns[columnAt[slot] as number]?.bytes, spanAt[slot] as number];
    let index = (span & 255) === size ? 0 : Infinity;
    while (index < size && bytes[start + index] === other?.[(span >>> 8) + index]) index++;
    return index === size;
  };

  let record = 0;
  for (const [column, { bytes, sizes, hashes }] of columns.entries()) {
    for (let row = 0, start = 0; row < sizes.length; start += sizes[row++] as number, record++) {
      const size = sizes[row] as number;
      const hash = hashes[row] as number;
      if (size === 0 || !has(shared, hash)) continue;
      let slot = hash & mask;
      while (spanAt[slot] !== 0 && !(hashAt[slot] === hash && isAt(slot, bytes, start, size))) slot = (slot + 1) & mask;
      if (spanAt[slot] !== 0) found(recordAt[slot] as number, record);
      else {
        hashAt[slot] = hash;
        recordAt[slot] = record;
        columnAt[slot] = column;
        spanAt[slot] = start * 256 + size;
      }
    }
  }
}

/** Marks the hashes that may occur twice, and gives a bound on how many different keys have one. */
function sieve(columns: KeyColumn[]): { shared: Int32Array; suspects: number } {
  const keys = columns.reduce((sum, { bytes, sizes }) => sum + (bytes.length > 0 ? sizes.length : 0), 0);
  const words = Math.min(powerOfTwo((keys * SIEVE_BITS) / 32), 2 ** 27);
  const [seen, shared] = [new Int32Array(words), new Int32Array(words)];
  let suspects = 0;
  for (const { sizes, hashes } of columns) {
    for (let row = 0; row < sizes.length; row++) {
      const hash = hashes[row] as number;
      if (sizes[row] === 0) continue;
      if (has(seen, hash)) suspects += has(shared, hash) ? 1 : 2;
      mark(has(seen, hash) ? shared : seen, hash);
    }
  }
  return { shared, suspects };
}

function has(bits: Int32Array, hash: number): boolean {
  return ((bits[(hash >>> 5) & (bits.length - 1)] as number) & (1 << hash)) !== 0;
}

function mark(bits: Int32Array, hash: number): void {
  (bits[(hash >>> 5) & (bits.length - 1)] as number) |= 1 << hash;
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(atLeast, 2)));
}
