import { createHash } from 'node:crypto';
import { startsWithBlob } from './blobs.ts';
import type { Source } from './source.ts';

/** Whether a file is as it was, but for lines added at its end. That is known without parsing a record. */
export async function onlyGrew(file: string, before: Source, after: Source): Promise<boolean> {
  const [old, now] = [await before.open(file), await after.open(file)];
  if (!old || !now) return false;
  const blob = await before.blob?.(file);
  if (blob && (blob.id === (await after.blob?.(file))?.id || (await startsWithBlob(now, blob.id, await blob.size()))))
    return true;

  // The blob may be a Git LFS pointer, which `open` follows.
  const hashes = [createHash('sha256'), createHash('sha256')] as const;
  let [size, endsInLine] = [0, false];
  for await (const chunk of old) {
    hashes[0].update(chunk);
    [size, endsInLine] = [size + chunk.length, chunk.at(-1) === 10];
  }
  for await (const chunk of (await after.open(file)) ?? []) {
    hashes[1].update(chunk.subarray(0, size));
    size -= chunk.length;
    if (size < 0) break;
  }
  return (size === 0 || endsInLine) && hashes[0].digest('hex') === hashes[1].digest('hex');
}
