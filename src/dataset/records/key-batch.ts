import { createHash } from 'node:crypto';
import { maskAddresses } from '../text/addresses.ts';

export const KEYS = ['id', 'fingerprint'] as const;
export type KeyName = (typeof KEYS)[number];

/**
 * The ids, or the fingerprints, of up to 32,768 records, packed end to end in `bytes`. A `Set` of strings would take
 * more memory, and cannot hold over 2^24 entries.
 */
export interface KeyColumn {
  bytes: Uint8Array;
  /** The length in bytes of each record's key, or 0 for a record without one. */
  sizes: Uint8Array;
  hashes: Int32Array;
}

/**
 * The ids and fingerprints of some records of one file, in any order. A batch is never changed, so it can be shared.
 */
export interface KeyBatch extends Record<KeyName, KeyColumn> {
  file: string;
  lines: Uint32Array;
  /** Each record's number in the file. Set only where records share a line. */
  items?: Uint32Array;
}

const MAX_KEY_BYTES = 255;

/** Separates a shortened key's start from its sha256. This byte never occurs in UTF-8 text. */
const DIGEST_FOLLOWS = 0xff;
const HEAD_CHARACTERS = 70;

/** Makes a column from packed keys, by computing a 32-bit hash of each. */
export function keyColumn(bytes: Uint8Array, sizes: Uint8Array): KeyColumn {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const hashes = new Int32Array(sizes.length);
  for (let row = 0, at = 0; row < sizes.length; row++) {
    let hash = sizes[row] as number;
    const end = at + hash;
    for (; at + 4 <= end; at += 4) hash = mix(hash ^ view.getInt32(at, true));
    for (; at < end; at++) hash = mix(hash ^ view.getUint8(at));
    hashes[row] = mix(hash);
  }
  return { bytes, sizes, hashes };
}

function mix(hash: number): number {
  const product = Math.imul(hash, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/**
 * Packs keys into a column. A key that is too long, or that UTF-8 cannot hold, is stored as its start and its sha256.
 */
export function packKeys(keys: readonly string[]): KeyColumn {
  const sizes = new Uint8Array(keys.length);
  const bytes = Buffer.alloc(keys.reduce((sum, key) => sum + Math.min(3 * key.length + 33, MAX_KEY_BYTES), 0));
  let end = 0;
  for (const [row, key] of keys.entries()) {
    const start = end;
    if (Buffer.byteLength(key) <= MAX_KEY_BYTES && !/\p{Cs}/u.test(key)) end += bytes.write(key, end);
    else {
      // Mask email addresses before cutting, since an address that is cut in two would no longer be recognised.
      const head = maskAddresses(key.slice(0, 1000)).slice(0, Math.min(key.length, HEAD_CHARACTERS));
      end = bytes.writeUint8(DIGEST_FOLLOWS, end + bytes.write(head, end));
      end += createHash('sha256').update(key, 'utf16le').digest().copy(bytes, end);
    }
    sizes[row] = end - start;
  }
  return keyColumn(new Uint8Array(bytes.subarray(0, end)), sizes);
}

/** Turns a packed key back into text for a message. A shortened key ends in "…". */
export function keyText(key: Uint8Array): string {
  const cut = key.indexOf(DIGEST_FOLLOWS);
  return cut === -1 ? Buffer.from(key).toString() : `${Buffer.from(key.subarray(0, cut))}…`;
}
