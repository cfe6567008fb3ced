// The two changes that the tool makes to a file. Each is one rename, so a kill leaves the file either old or new.

import { copyFileSync, linkSync, mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { hasCode } from '../../text/failure.ts';

/** Puts `draft` at `target`. With `backup`, the file that was there is kept under that name. */
export function replaceFile(draft: string, target: string, backup?: string): void {
  mkdirSync(dirname(target), { recursive: true });
  if (backup !== undefined) linkOrCopy(target, backup);
  renameSync(draft, target);
}

/**
 * Renames a file, and deletes the folders below `root` that this leaves empty. git keeps no empty folders, and a
 * leftover folder's name could still reveal a removed project.
 */
export function moveAway(root: string, from: string, to: string): void {
  renameSync(from, to);
  for (let folder = dirname(from); folder.startsWith(root + sep); folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}

/** Gives a file a second name. Some file systems, such as exFAT, have no hard links, and get a copy instead. */
export function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
    copyFileSync(from, to);
  }
}
