// Handles the files that sandboxed code leaves behind. That code may have left a link to one of the user's files. If
// it is in a fork server, it may even make the link while the files are being read or deleted.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { deleteAtExit } from '../../dataset/storage/cache/delete-at-exit.ts';

const MAX_RESULT_BYTES = 256 * 2 ** 20;
/** The start of a shell script that needs `rm` and `chmod`, which the user's PATH may lack. */
const WITH_SYSTEM_PATH = 'PATH=/usr/bin:/bin:$PATH';

/** Whether a path is an ordinary file, and not a link or a pipe. */
export function isPlainFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Reads a file at the top of a sandbox's folder. Returns an empty text unless it is an ordinary file of a sane size. */
export function readResult(path: string): string {
  if (!isPlainFile(path)) return '';
  const file = openSync(path, constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return fstatSync(file).size <= MAX_RESULT_BYTES ? readFileSync(file, 'utf8') : '';
  } finally {
    closeSync(file);
  }
}

/**
 * Deletes a folder, even if code in it has taken away its owner's permissions, as tests of permissions do. Node's own
 * `rm` is slower, and would follow a link that takes a subfolder's place meanwhile.
 */
export async function deleteFolder(folder: string): Promise<void> {
  const script = `${WITH_SYSTEM_PATH}; rm -rf -- "$1" 2>/dev/null || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; }`;
  await promisify(execFile)('/bin/sh', ['-c', script, 'sh', folder]);
}

/** Waits for its standard input to close, and deletes a folder. It tries again in case a process was still writing. */
const DELETER = `${WITH_SYSTEM_PATH}
read -r _
for round in 1 2 3; do chmod -R u+rwX "$1"; rm -rf "$1"; sleep 1; [ -e "$1" ] || break; done`;

/** Runs a job with a new folder inside `parent`. Deletes that folder afterwards, even if this process is killed. */
export async function withFolder<Result>(parent: string, job: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(resolve(parent), 'datasheet-'));
  const keepAtExit = deleteAtExit(folder);
  const deleter = spawn('/bin/sh', ['-c', DELETER, 'sh', folder], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  try {
    await once(deleter, 'spawn');
    return await job(folder);
  } finally {
    await deleteFolder(folder).finally(() => deleter.kill('SIGKILL'));
    keepAtExit();
  }
}
