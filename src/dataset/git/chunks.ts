import { closeSync, openSync, read } from 'node:fs';
import { promisify } from 'node:util';

const CHUNK_BYTES = 1 << 20;

/**
 * The reference count of each chunk's buffer. At zero, the buffer joins `freeBuffers` to be read into again. A buffer
 * that is never released is simply garbage-collected.
 */
const referenceCounts = new WeakMap<ArrayBufferLike, number>();
const freeBuffers: ArrayBufferLike[] = [];

/** Streams a file's bytes. The next chunk is read while the caller works on the current one. */
export async function* fileChunks(file: string): AsyncIterable<Uint8Array> {
  const descriptor = openSync(file, 'r');
  let next = readChunk(descriptor);
  try {
    for (let chunk = await next; chunk.length > 0; chunk = await next) {
      next = readChunk(descriptor);
      yield chunk;
    }
  } finally {
    await next.then(releaseChunk, () => {});
    closeSync(descriptor);
  }
}

/** Returns a buffer of 1 MiB, or of `minBytes` if that is more. Pass it to `releaseChunk` when it is no longer needed. */
export function takeBuffer(minBytes = 0): Buffer {
  if (minBytes > CHUNK_BYTES) return Buffer.allocUnsafeSlow(minBytes);
  const buffer = Buffer.from(freeBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES).buffer);
  referenceCounts.set(buffer.buffer, 1);
  return buffer;
}

function readChunk(descriptor: number): Promise<Buffer> {
  const buffer = takeBuffer();
  const chunk = promisify(read)(descriptor, buffer, 0, CHUNK_BYTES, null).then(({ bytesRead }) =>
    buffer.subarray(0, bytesRead),
  );
  // Avoid an unhandled rejection. The caller still gets the error when it awaits the chunk.
  chunk.catch(() => {});
  return chunk;
}

/**
 * Releases each chunk's buffer for reuse when the reader asks for the next chunk. The reader must be done with it by
 * then.
 */
export async function* recycled(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    yield chunk;
    releaseChunk(chunk);
  }
}

/** Stops a chunk's buffer from being reused until a matching call to `releaseChunk`. */
export function retain({ buffer }: Uint8Array): void {
  const count = referenceCounts.get(buffer);
  if (count) referenceCounts.set(buffer, count + 1);
}

/** Gives up one reference to a chunk's buffer. After the last, the buffer is free to be read into again. */
export function releaseChunk({ buffer }: Uint8Array): void {
  const count = referenceCounts.get(buffer);
  if (count) referenceCounts.set(buffer, count - 1);
  // Buffers are taken from the end of the list, so shared buffers go there, to be reused first.
  if (count === 1) freeBuffers[buffer instanceof SharedArrayBuffer ? 'push' : 'unshift'](buffer);
}

/** Makes sure that `count` shared buffers are free, so that other threads can read the next chunks without a copy. */
export function reserveSharedBuffers(count: number): void {
  const ready = freeBuffers.filter((buffer) => buffer instanceof SharedArrayBuffer).length;
  for (let made = ready; made < count; made++) freeBuffers.push(new SharedArrayBuffer(CHUNK_BYTES));
}
