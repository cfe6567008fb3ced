// Recognises a lack or a limit of the machine in what a program printed. A test that fails for one has not run.

import type { Exit } from '../../sandbox/limited-process.ts';

/** A pattern for a line of output, and what such a line says of the machine. */
export type MachineCause = [pattern: RegExp, cause: string];

/** How the reason starts for a test that tried to reach the network. */
export const NEEDS_NETWORK = 'it needs the network';
export const FILE_TOO_LARGE = 'it met the limit on the size of a file';
export const OUT_OF_MEMORY = 'it met the limit on memory';
export const OUT_OF_HANDLES = 'it met the limit on open files or threads';
export const NEEDS_RIGHTS = 'it needs more rights';
export const NEEDS_SERVER = 'it needs a server';
export const NEEDS_REPOSITORY = 'it needs a git repository, which the checkout is not';
export const LACKS_SYSTEM_FILE = 'a file of the system is missing';
export const LACKS_PROGRAM = 'a program or a library is missing';
export const WAS_KILLED = 'the system killed a process, as it does when memory runs out';
const DISK_IS_FULL = 'the disk is full';

// The system's own messages. Some languages print them in lower case.
export const NO_NETWORK =
  /Network is unreachable|name resolution|Name or service not known|nodename nor servname|Could not resolve host/i;
export const FULL_DISK = /No space left on device|Disk quota exceeded|database or disk is full/i;
const SYSTEM_CAUSES: MachineCause[] = [
  [NO_NETWORK, NEEDS_NETWORK],
  [FULL_DISK, DISK_IS_FULL],
  [/File too large|File size limit exceeded|SIGXFSZ|exit status (-25|153)\b/, FILE_TOO_LARGE],
  [/[Cc]annot allocate memory|bad_alloc|memory exhausted|memory allocation .*failed/, OUT_OF_MEMORY],
  [/SIGKILL|exit status -9\b/, WAS_KILLED],
  [/Too many open files/i, OUT_OF_HANDLES],
  [/Read-only file system|Invalid cross-device link|AF_UNIX path too long/i, 'the sandbox does not allow it'],
  [/sh: .*: (command )?not found$|cannot open shared object file/, LACKS_PROGRAM],
  [/no display name|(could not|couldn't|cannot|unable to) (connect to|open) (X )?display/i, 'it needs a display'],
];

/** A name that a test made up so that every machine lacks it. */
export const MADE_UP = /(non|not|n.?t).?exist|no[-_]?such|not.?a.?real|invalid(?! cross)|bogus/i;
/** How the sandbox reports SIGKILL. */
const KILLED = 137;

/** Finds a lack or a limit of the machine in the lines that a program printed. `own` adds a language's messages. */
export function causeInMessages(lines: string[], own: MachineCause[]): string | undefined {
  return [...SYSTEM_CAUSES, ...own].find(([pattern]) => lines.some((line) => pattern.test(line)))?.[1];
}

/** Finds a lack or a limit of the machine that may have made any test of a run fail, or have ended the run. */
export function causeOfRun({ exitCode, exceeded, wasDiskFull, output }: Exit, own: MachineCause[]): string | undefined {
  if (wasDiskFull) return DISK_IS_FULL;
  if (exitCode === 0 || exceeded) return undefined;
  if (exitCode === KILLED) return WAS_KILLED;
  // Native code that cannot allocate memory says so, and aborts.
  return causeInMessages(output.split('\n'), own);
}
