import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

const CHUNK_BYTES = 1 << 20;

/** The buffers that are in use, and how many users each has. One that nobody gives back is garbage like any other. */
const users = new WeakMap<ArrayBufferLike, number>();
const spare: ArrayBufferLike[] = [];

/** A file's bytes. A synchronous read costs less than a trip through the thread pool; the event loop runs between two. */
export async function* fileChunks(file: string): AsyncIterable<Uint8Array> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const buffer = spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES).buffer;
      const size = readSync(descriptor, Buffer.from(buffer));
      if (size === 0) return void spare.push(buffer);
      users.set(buffer, 1);
      yield Buffer.from(buffer, 0, size);
      await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

/** For a reader that is done with a chunk once it asks for the next. Its buffer is then read into again. */
export async function* recycled(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    yield chunk;
    release(chunk);
  }
}

/** Keeps a chunk's bytes as they are until it is released. */
export function retain({ buffer }: Uint8Array): void {
  const count = users.get(buffer);
  if (count) users.set(buffer, count + 1);
}

export function release({ buffer }: Uint8Array): void {
  const count = users.get(buffer);
  if (count) users.set(buffer, count - 1);
  // A shared buffer is used again before any other.
  if (count === 1) spare[buffer instanceof SharedArrayBuffer ? 'push' : 'unshift'](buffer);
}

/** Makes the next chunks ones that another thread can read without a copy. */
export function shareChunks(count: number): void {
  const ready = spare.filter((buffer) => buffer instanceof SharedArrayBuffer).length;
  for (let made = ready; made < count; made++) spare.push(new SharedArrayBuffer(CHUNK_BYTES));
}
