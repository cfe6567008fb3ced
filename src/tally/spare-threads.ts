import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const THREAD_MEMORY = 512 * 2 ** 20;
/** WebAssembly's share, and the heap's. A thread that finds too few as it starts aborts the whole process. */
const THREAD_ADDRESSES = 12 * 2 ** 30;
const LIMITS = '/proc/self/limits';

/** How many threads to run beside the main one, at most. Node's permission model gets none. */
export function spareThreads(): number {
  if (process.permission) return 0;
  const most = Math.min(
    availableParallelism() - 1,
    process.availableMemory() / THREAD_MEMORY,
    addressLimit() / THREAD_ADDRESSES - 1,
  );
  return Math.max(Math.floor(most), 0);
}

/** `ulimit -v`, in bytes. */
function addressLimit(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, 'utf8') : '';
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}
