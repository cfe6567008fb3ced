import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { deleteEditFolders, JOURNAL_FILE } from './unfinished.ts';
import { acquireWriteLock, type WriteLock, type WriteLockOptions } from './write-lock.ts';

/**
 * Runs a job as the dataset's only writer, after finishing or undoing any edit that a killed command left. Every
 * command that writes goes through this. `editKey` is given by a command that makes an edit itself.
 */
export async function asWriter<Result>(
  root: string,
  options: WriteLockOptions & { editKey?: () => Promise<string> },
  job: (lock: WriteLock) => Promise<Result>,
): Promise<Result> {
  const lock = await acquireWriteLock(root, options);
  try {
    if (existsSync(join(root, JOURNAL_FILE))) {
      const notes = await (await import('./recover.ts')).recoverEdit(realpathSync(root), await options.editKey?.());
      for (const note of notes) options.onNote?.(note);
    } else {
      // Without a journal, the folder holds only drafts that were never used, or old files that are no longer needed.
      deleteEditFolders(root);
    }
    return await job(lock);
  } finally {
    lock.release();
  }
}
