import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const THREAD_MEMORY = 512 * 2 ** 20;
/**
 * The address space that one thread reserves for WebAssembly and its heap. A thread that cannot reserve it at startup
 * aborts the whole process.
 */
const THREAD_ADDRESS_SPACE = 12 * 2 ** 30;
const LIMITS_FILE = '/proc/self/limits';

/** Returns how many threads can run beside the main one. Returns 0 under Node's permission model. */
export function spareThreads(): number {
  if (process.permission) return 0;
  const limit = Math.min(
    availableParallelism() - 1,
    process.availableMemory() / THREAD_MEMORY,
    addressLimit() / THREAD_ADDRESS_SPACE - 1,
  );
  return Math.max(Math.floor(limit), 0);
}

/** Returns the limit on address space (`ulimit -v`) in bytes, or Infinity if none is known. */
function addressLimit(): number {
  const limits = existsSync(LIMITS_FILE) ? readFileSync(LIMITS_FILE, 'utf8') : '';
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}
