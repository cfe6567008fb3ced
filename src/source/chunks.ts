import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

/** Small enough to stay in the processor's cache while it is read, hashed and scanned. */
const CHUNK_BYTES = 1 << 19;

const lent = new WeakSet<ArrayBufferLike>();
const spare: ArrayBuffer[] = [];

/** A file's bytes. A synchronous read costs less than a trip through the thread pool, so the event loop gets its turn between two. */
export async function* fileChunks(file: string): AsyncIterable<Uint8Array> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const buffer = spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES).buffer;
      const size = readSync(descriptor, Buffer.from(buffer));
      if (size === 0) return void spare.push(buffer);
      lent.add(buffer);
      yield Buffer.from(buffer, 0, size);
      await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

/** For a reader that keeps no chunk once it has asked for the next. A new buffer for each would keep the collector busy. */
export async function* recycled(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    yield chunk;
    if (lent.delete(chunk.buffer)) spare.push(chunk.buffer as ArrayBuffer);
  }
}

/** `set` copies to or from shared memory a word at a time. `fill` is a plain memcpy. */
export function copyInto(target: Buffer, at: number, bytes: Uint8Array): void {
  if (bytes.length > 0) target.fill(bytes, at, at + bytes.length);
}
