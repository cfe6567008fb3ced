import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { DatasheetError } from '../model/failure.ts';
import { fileChunks, recycled } from './chunks.ts';

export interface BlobId {
  id: string;
  size(): Promise<number>;
}

/** Whether a stream is a blob, or the blob and then more lines. Hashing it is much quicker than having git unpack the blob. */
export async function startsWithBlob(chunks: AsyncIterable<Uint8Array>, id: string, size: number): Promise<boolean> {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`);
  let [left, endsInLine] = [size, false];
  for await (const chunk of recycled(chunks)) {
    const part = chunk.subarray(0, left);
    hash.update(part);
    if (part.length > 0) endsInLine = part.at(-1) === 10;
    left -= chunk.length;
    if (left < 0) break;
  }
  return (left === 0 || endsInLine) && hash.digest('hex') === id;
}

/** A way to read a blob from a file on the disk, if that file hashes to it. */
export async function sameFileOnDisk(
  file: string,
  blob: BlobId,
): Promise<(() => AsyncIterable<Uint8Array>) | undefined> {
  const before = stampOf(file);
  if (!before || before.size !== (await blob.size())) return undefined;
  if (!(await startsWithBlob(fileChunks(file), blob.id, before.size))) return undefined;
  return async function* () {
    yield* fileChunks(file);
    if (stampOf(file)?.changed !== before.changed)
      throw new DatasheetError('system', `${file} changed while it was being read. Run the check again.`);
  };
}

/** No program can set a file's change time back, as it can its modification time. */
function stampOf(file: string): { size: number; changed: bigint } | undefined {
  try {
    const stats = statSync(file, { bigint: true });
    return stats.isFile() ? { size: Number(stats.size), changed: stats.ctimeNs } : undefined;
  } catch {
    return undefined;
  }
}
