import type { CountOptions } from '../../dataset/count/count-records.ts';
import { spareThreads } from '../../dataset/count/spare-threads.ts';
import { Thread } from '../../dataset/count/thread.ts';
import { MIN_BYTES_FOR_THREADS } from '../../dataset/count/worker-pool.ts';
import type { BackgroundHasher } from '../../dataset/storage/write/edit.ts';
import { type HashedVersion, sizeOf } from '../../dataset/storage/write/file-version.ts';

/** Hashes each large file on a thread of its own, if the machine has one to spare. */
export function threadHasher({ threads }: CountOptions = {}): BackgroundHasher {
  const minBytes = threads === undefined ? MIN_BYTES_FOR_THREADS : 1;
  return (path, key) =>
    (sizeOf(path) ?? 0) >= minBytes && (threads ?? spareThreads()) > 0
      ? new Thread('file-version', { path, key }).answer<HashedVersion | null>()
      : undefined;
}
