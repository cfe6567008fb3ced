import { createHash, type Hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { DatasheetError } from '../text/failure.ts';
import { fileChunks, recycled } from './chunks.ts';
import type { BlobRef } from './source.ts';

/**
 * Whether a stream holds exactly a git blob's content, or that content and then more lines. Hashing the stream is much
 * quicker than having git unpack the blob.
 */
export function startsWithBlob(chunks: AsyncIterable<Uint8Array>, id: string, size: number): Promise<boolean> {
  return startsWithHashedLines(
    chunks,
    { size, digest: id },
    createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`),
  );
}

/** Whether the first `size` bytes of a stream give `hash` this digest, and end either the stream or a line. */
export async function startsWithHashedLines(
  chunks: AsyncIterable<Uint8Array>,
  { size, digest }: { size: number; digest: string },
  hash: Hash,
): Promise<boolean> {
  let remaining = size;
  let endsWithNewline = false;
  for await (const chunk of recycled(chunks)) {
    const part = chunk.subarray(0, remaining);
    hash.update(part);
    if (part.length > 0) endsWithNewline = part.at(-1) === 10;
    remaining -= chunk.length;
    if (remaining < 0) break;
  }
  return (remaining === 0 || endsWithNewline) && hash.digest('hex') === digest;
}

/**
 * If a file on the disk has the same content as a git blob, returns a function that streams it. Otherwise returns
 * undefined.
 */
export async function sameFileOnDisk(
  file: string,
  blob: BlobRef,
): Promise<(() => AsyncIterable<Uint8Array>) | undefined> {
  const before = sizeAndChangeTime(file);
  if (!before || before.size !== (await blob.size())) return undefined;
  if (!(await startsWithBlob(fileChunks(file), blob.id, before.size))) return undefined;
  return async function* () {
    yield* fileChunks(file);
    if (sizeAndChangeTime(file)?.changed !== before.changed)
      throw new DatasheetError('system', `${file} changed while it was being read. Run the check again.`);
  };
}

/** Returns a file's size and change time (ctime). Unlike the modification time, no program can set the ctime back. */
function sizeAndChangeTime(file: string): { size: number; changed: bigint } | undefined {
  try {
    const stats = statSync(file, { bigint: true });
    return stats.isFile() ? { size: Number(stats.size), changed: stats.ctimeNs } : undefined;
  } catch {
    return undefined;
  }
}
