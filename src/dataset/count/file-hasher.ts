import { storageOf } from '../corpus/open.ts';
import { releaseChunk, reserveSharedBuffers, retain } from '../git/chunks.ts';
import { type Digest, newDigest } from '../text/digest.ts';
import { Thread } from './thread.ts';

/** How many chunks the hashing thread may fall behind before `add` waits for it. */
const MAX_WAITING = 16;
const LF = 10;

/** Computes a file's size, and the sha256 that the lock stores for it, from the file's chunks as they are read. */
export class FileHasher {
  size = 0;
  endsWithNewline = false;
  readonly #digest: Digest | Thread;
  readonly #waiting: Uint8Array[] = [];
  readonly #onBytes?: (count: number) => void;

  /** With `usesThread`, another thread does the hashing. That thread gets the same chunks that are counted. */
  constructor(file: string, usesThread: boolean, onBytes?: (count: number) => void) {
    const { kind, compression } = storageOf(file);
    const isText = !compression && kind !== 'parquet';
    this.#digest = usesThread ? new Thread('hasher', isText) : newDigest(isText);
    this.#onBytes = onBytes;
    if (usesThread) reserveSharedBuffers(MAX_WAITING + 3);
  }

  async add(chunk: Uint8Array): Promise<void> {
    if (chunk.length === 0) return;
    this.size += chunk.length;
    this.endsWithNewline = chunk.at(-1) === LF;
    this.#onBytes?.(chunk.length);
    if (!(this.#digest instanceof Thread)) {
      this.#digest.update(chunk);
      return;
    }
    retain(chunk);
    this.#digest.send(chunk);
    this.#waiting.push(chunk);
    if (this.#waiting.length > MAX_WAITING) await this.#awaitOldest(this.#digest);
  }

  /** Returns the sha256 of the bytes added so far. More can be added afterwards. */
  async digest(): Promise<string> {
    if (!(this.#digest instanceof Thread)) return this.#digest.copy().digest('hex');
    this.#digest.send(undefined);
    while (this.#waiting.length > 0) await this.#awaitOldest(this.#digest);
    return this.#digest.answer();
  }

  close(): void {
    if (this.#digest instanceof Thread) this.#digest.stop();
  }

  async #awaitOldest(thread: Thread): Promise<void> {
    await thread.answer();
    releaseChunk(this.#waiting.shift() as Uint8Array);
  }
}
