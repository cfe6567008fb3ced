import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** Identifies what a file held at one moment. */
export interface HashedVersion {
  size: number;
  /** The sha256 of the tags that `key` gives to the file's blocks. Without a key, the sha256 of the file. */
  sha256: string;
  /** A random key, in hex. The journals of format 1 have none. */
  key?: string;
}

const BLOCK_BYTES = 1 << 20;

/** Makes a key for `versionOf`. Two versions can be compared only if they have the same. */
export function newVersionKey(): string {
  return randomBytes(16).toString('hex');
}

/** Returns undefined if there is no such file. */
export function sizeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size;
}

/** Returns null if there is no such file. */
export function versionOf(path: string, key: string): HashedVersion | null {
  const size = sizeOf(path);
  return size === undefined ? null : { size, sha256: hashStart(path, { size, key }), key };
}

/** Whether a file still holds a version, with or without more bytes after it. A null version needs an absent file. */
export function startsWithVersion(path: string, version: HashedVersion | null): boolean {
  const size = sizeOf(path);
  if (size === undefined || version === null) return size === undefined && version === null;
  return size >= version.size && hashStart(path, version) === version.sha256;
}

/** Reads a file's bytes from `start` to `end`. The result is shorter if the file ends first. */
export function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

function hashStart(path: string, { size, key }: Omit<HashedVersion, 'sha256'>): string {
  const hash = createHash('sha256');
  const buffer = Buffer.allocUnsafe(Math.min(size, BLOCK_BYTES));
  const descriptor = openSync(path, 'r');
  try {
    for (let start = 0; start < size; start += buffer.length) {
      const block = buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(buffer.length, size - start), start));
      hash.update(key === undefined ? block : tagOf(block, key));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

/**
 * Computes a block's GMAC, in a fifth of the time of its sha256. Under a random key, two different blocks have the same
 * tag with a chance of less than 1 in 2^110. Nothing is encrypted, so the nonce may be constant.
 */
function tagOf(block: Buffer, key: string): Buffer {
  const cipher = createCipheriv('aes-128-gcm', Buffer.from(key, 'hex'), Buffer.alloc(12));
  cipher.setAAD(block).final();
  return cipher.getAuthTag();
}
