import { storageOf } from '../corpus/open.ts';
import { type Digest, newDigest } from '../model/digest.ts';
import { release, retain, shareChunks } from '../source/chunks.ts';
import { Thread } from './thread.ts';

/** The chunks that a hashing thread may be behind by. */
const MAX_WAITING = 16;

/** Takes a file's size, and the sha256 that the lock has of it, as its bytes go by. */
export class FileHasher {
  size = 0;
  endsInLine = false;
  readonly #digest: Digest | Thread;
  readonly #waiting: Uint8Array[] = [];
  readonly #onBytes?: (count: number) => void;

  /** With `isApart`, another thread does the hashing. It is given the very bytes that are tallied. */
  constructor(file: string, isApart: boolean, onBytes?: (count: number) => void) {
    const { kind, compression } = storageOf(file);
    const isText = !compression && kind !== 'parquet';
    this.#digest = isApart ? new Thread('hasher', isText) : newDigest(isText);
    this.#onBytes = onBytes;
    if (isApart) shareChunks(MAX_WAITING + 3);
  }

  async add(chunk: Uint8Array): Promise<void> {
    if (chunk.length === 0) return;
    this.size += chunk.length;
    this.endsInLine = chunk.at(-1) === 10;
    this.#onBytes?.(chunk.length);
    if (!(this.#digest instanceof Thread)) return void this.#digest.update(chunk);
    retain(chunk);
    this.#digest.send(chunk);
    if (this.#waiting.push(chunk) > MAX_WAITING) await this.#awaitOldest(this.#digest);
  }

  /** Of the bytes so far. */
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
    release(this.#waiting.shift() as Uint8Array);
  }
}
