import { closeSync, openSync, read } from 'node:fs';
import { promisify } from 'node:util';

const CHUNK_BYTES = 1 << 20;

/** The buffers that are in use, and how many users each has. One that nobody gives back is garbage like any other. */
const users = new WeakMap<ArrayBufferLike, number>();
const spare: ArrayBufferLike[] = [];

/** A file's bytes. The next chunk is read while the caller works on this one. */
export async function* fileChunks(file: string): AsyncIterable<Uint8Array> {
  const descriptor = openSync(file, 'r');
  let next = readChunk(descriptor);
  try {
    for (let chunk = await next; chunk.length > 0; chunk = await next) {
      next = readChunk(descriptor);
      yield chunk;
    }
  } finally {
    await next.then(release, () => {});
    closeSync(descriptor);
  }
}

function readChunk(descriptor: number): Promise<Buffer> {
  const buffer = Buffer.from(spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES).buffer);
  users.set(buffer.buffer, 1);
  const chunk = promisify(read)(descriptor, buffer, 0, CHUNK_BYTES, null).then(({ bytesRead }) =>
    buffer.subarray(0, bytesRead),
  );
  // A failure is met when the chunk is asked for.
  chunk.catch(() => {});
  return chunk;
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
