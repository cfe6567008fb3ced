import { createHash } from 'node:crypto';
import { startsWithBlob, startsWithHashedLines } from '../../dataset/git/blobs.ts';
import { MAX_POINTER_BYTES } from '../../dataset/git/lfs.ts';
import type { Source } from '../../dataset/git/source.ts';
import { comparedAhead } from './compare-ahead.ts';

/** Whether a file is unchanged, apart from lines added at its end. This compares hashes, and parses no record. */
export async function onlyGrew(file: string, before: Source, after: Source): Promise<boolean> {
  const old = await before.open(file);
  const now = await after.open(file);
  if (!old || !now) return false;
  const blob = await before.blob?.(file);
  if (blob) {
    if (blob.id === (await after.blob?.(file))?.id) return true;
    if ((await comparedAhead(after, file, blob.id)) ?? (await startsWithBlob(now, blob.id, await blob.size())))
      return true;
    if ((await blob.size()) >= MAX_POINTER_BYTES) return false;
  }

  // The blob may be only a Git LFS pointer, so compare the contents that `open` gives, which follows pointers.
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of old) {
    hash.update(chunk);
    size += chunk.length;
  }
  const again = await after.open(file);
  return (
    again !== undefined && startsWithHashedLines(again, { size, digest: hash.digest('hex') }, createHash('sha256'))
  );
}
