import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../../text/digest.ts';
import { buildId } from '../package-root.ts';
import { type CacheName, cacheFolder } from './folders.ts';
import { decodeValue, encodeValue, flatten } from './serialize.ts';

const MAX_BYTES = 4 * 2 ** 30;
const MAX_IDLE_MS = 30 * 86_400_000;
const READ_BYTES = 2 ** 30;

/**
 * A disk cache of values between runs, outside the work tree. Keys include the tool's build id, so one build of the
 * tool never reads another's entries. An entry that is damaged, or that cannot be read or written, counts as a miss.
 */
export class ValueCache {
  readonly #folder: string;
  #hasGrown = false;

  constructor(name: CacheName) {
    this.#folder = cacheFolder(name);
  }

  async get<Value>(key: string): Promise<Value | undefined> {
    try {
      const file = this.#fileOf(key);
      const entry = decodeValue(await readWhole(file)) as { file: string; value: Value };
      utimesSync(file, new Date(), new Date());
      return entry.file === file.slice(this.#folder.length) ? entry.value : undefined;
    } catch {
      return undefined;
    }
  }

  async set(key: string, value: unknown): Promise<void> {
    const file = this.#fileOf(key);
    const temporaryFile = `${file}.${randomUUID()}`;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#hasGrown = true;
      await writeFile(temporaryFile, encodeValue({ file: file.slice(this.#folder.length), value }));
      renameSync(temporaryFile, file);
    } catch {
      await rm(temporaryFile).catch(() => {});
    }
  }

  /**
   * Deletes the entries that have been unused for a month, then the least recently used until the cache fits
   * `MAX_BYTES`. Does nothing unless this instance has stored a value.
   */
  prune(): void {
    try {
      const entries = (this.#hasGrown ? readdirSync(this.#folder) : []).map((name) => join(this.#folder, name));
      const newestFirst = entries.map((file) => ({ file, ...statSync(file) })).sort((a, b) => b.mtimeMs - a.mtimeMs);
      let total = 0;
      for (const { file, size, mtimeMs } of newestFirst) {
        total += size;
        if (total > MAX_BYTES || Date.now() - mtimeMs > MAX_IDLE_MS) rmSync(file, { force: true });
      }
    } catch {}
  }

  #fileOf(key: string): string {
    return join(this.#folder, sha256(`${buildId()}\0${key}`).slice(0, 40));
  }
}

/**
 * Makes a cache key from plain data. Equal values may, rarely, get different keys; different values never share one.
 */
export function keyOf(value: unknown): string {
  const { head, arrays } = flatten(value);
  return [head, ...arrays].map((part) => sha256(new Uint8Array(part.buffer, part.byteOffset, part.byteLength))).join();
}

/** Reads a file of any size. Node's `readFile` refuses files over 2 GiB. */
async function readWhole(file: string): Promise<Uint8Array> {
  const handle = await open(file);
  try {
    const bytes = new Uint8Array((await handle.stat()).size);
    for (let at = 0; at < bytes.length; at += READ_BYTES) await handle.read(bytes.subarray(at, at + READ_BYTES));
    return bytes;
  } finally {
    await handle.close();
  }
}
