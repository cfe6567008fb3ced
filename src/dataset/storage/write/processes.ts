// Questions about other processes. Linux answers them through /proc, and other systems leave them open.

import { constants, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { sha256 } from '../../text/digest.ts';
import { hasCode } from '../../text/failure.ts';

/** Identifies the set of processes that this one can see by id. A container has its own, and so does each boot. */
export function machineId(): string {
  const boot = ifReadable(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
  const namespace = ifReadable(() => readlinkSync('/proc/self/ns/pid'));
  return sha256([hostname(), boot, namespace].join()).slice(0, 8);
}

/**
 * Returns when a process started, in clock ticks since boot. That tells it from a later process with the same id.
 * Returns undefined if the process has ended, or if the system has no /proc.
 */
export function startTime(pid: number): string | undefined {
  const stat = ifReadable(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  // See proc(5). The program's name is in brackets and may contain spaces, so count the fields from its end.
  const [state, ...fields] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
  return state === 'Z' ? undefined : fields[18];
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Finds one of the user's processes that has any of these files open for writing. */
export function findWriter(paths: string[]): { pid: number; path: string } | undefined {
  const identity = (path: string): string | undefined => {
    const stats = ifReadable(() => statSync(path, { bigint: true }));
    return stats && `${stats.dev} ${stats.ino}`;
  };
  const wanted = new Map(paths.map((path) => [identity(path), path]));
  wanted.delete(undefined);
  if (wanted.size === 0) return undefined;

  for (const pid of list('/proc').map(Number).filter(Number.isInteger)) {
    for (const descriptor of list(`/proc/${pid}/fd`)) {
      const link = `/proc/${pid}/fd/${descriptor}`;
      // The permissions of the link itself show the mode in which the file was opened.
      const isWritable = ((ifReadable(() => lstatSync(link).mode) ?? 0) & constants.S_IWUSR) !== 0;
      const path = isWritable ? wanted.get(identity(link)) : undefined;
      if (path) return { pid, path };
    }
  }
  return undefined;
}

function list(folder: string): string[] {
  return ifReadable(() => readdirSync(folder)) ?? [];
}

/** Returns undefined on an error, because an entry in /proc may be another user's, or may vanish at any moment. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
