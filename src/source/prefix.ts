import { createHash } from 'node:crypto';
import type { Source } from './source.ts';

/** Whether a file is as it was, but for lines added at its end. That is known without parsing a record. */
export async function onlyGrew(file: string, before: Source, after: Source): Promise<boolean> {
  const [old, now] = [await before.open(file), await after.open(file)];
  if (!old || !now) return false;
  const hashes = [createHash('sha256'), createHash('sha256')] as const;
  let [size, endsInLine] = [0, false];
  for await (const chunk of old) {
    hashes[0].update(chunk);
    [size, endsInLine] = [size + chunk.length, chunk.at(-1) === 10];
  }
  for await (const chunk of now) {
    hashes[1].update(chunk.subarray(0, size));
    size -= chunk.length;
    if (size < 0) break;
  }
  return (size === 0 || endsInLine) && hashes[0].digest('hex') === hashes[1].digest('hex');
}
