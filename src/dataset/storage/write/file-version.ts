import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** Identifies what a file held at one moment. */
export interface HashedVersion {
  size: number;
  sha256: string;
}

/** Returns undefined if there is no such file. */
export function sizeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size;
}

/** Returns null if there is no such file. */
export function versionOf(path: string): HashedVersion | null {
  const size = sizeOf(path);
  return size === undefined ? null : { size, sha256: hashStart(path, size) };
}

/** Whether a file still holds a version, with or without more bytes after it. A null version needs an absent file. */
export function startsWithVersion(path: string, version: HashedVersion | null): boolean {
  const size = sizeOf(path);
  if (size === undefined || version === null) return size === undefined && version === null;
  return size >= version.size && hashStart(path, version.size) === version.sha256;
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

function hashStart(path: string, size: number): string {
  const hash = createHash('sha256');
  const buffer = Buffer.allocUnsafe(Math.min(size, 1 << 20));
  const descriptor = openSync(path, 'r');
  try {
    for (let start = 0; start < size; start += buffer.length)
      hash.update(buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(buffer.length, size - start), start)));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}
