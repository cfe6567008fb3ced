import type { Command } from 'commander';
import { asWriter } from '../dataset/storage/write/as-writer.ts';
import { refuseUnfinishedEdit } from '../dataset/storage/write/unfinished.ts';
import type { WriteLockOptions } from '../dataset/storage/write/write-lock.ts';
import { invokedAs } from './ignored-flags.ts';

/** The commands that take the write lock themselves, when they are ready to write. */
const EDIT_COMMANDS = ['withhold', 'remove', 'redact', 'erratum', 'release', 'audit', 'verify --record', 'mine'];
const WRITING_COMMANDS = ['build', 'init', 'init --adopt'];

/** Runs a command's job with the access that it needs. A writer takes the lock, and a reader refuses a half-done edit. */
export function withAccess<Result>(
  command: Command,
  options: WriteLockOptions & { cwd: string },
  job: () => Promise<Result>,
): Promise<Result> {
  const mode = invokedAs(command);
  if (WRITING_COMMANDS.includes(mode)) return asWriter(options.cwd, options, job);
  if (!EDIT_COMMANDS.includes(mode) && !mode.startsWith('hook')) refuseUnfinishedEdit(options.cwd);
  return job();
}
