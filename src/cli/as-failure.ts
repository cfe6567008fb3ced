import { relative } from 'node:path';
import { CommanderError } from 'commander';
import { DatasheetError, messageOf } from '../dataset/text/failure.ts';
import { capitalized } from '../dataset/text/phrases.ts';

/** Converts anything that was thrown into a `DatasheetError` whose message says what to do. */
export function asFailure(error: unknown, cwd: string): DatasheetError {
  if (error instanceof DatasheetError) return error;
  if (error instanceof CommanderError) {
    const cause = error.code === 'commander.help' ? 'A command is missing' : error.message.replace(/^error: |\.$/g, '');
    return new DatasheetError('bad-usage', `${capitalized(cause)}. See \`datasheet --help\`.`);
  }
  if (error instanceof Error && 'syscall' in error) {
    const file = 'path' in error ? relative(cwd, String(error.path)) : undefined;
    const remedy =
      error.syscall === 'uv_os_homedir' ? 'Set HOME to any folder.' : 'Check the permissions and the free space.';
    return new DatasheetError('system', `The system refused (${error.message}). ${remedy}`, { file });
  }
  return new DatasheetError(
    'system',
    `corpus-datasheet failed unexpectedly (${messageOf(error)}). Please report this as a bug.`,
  );
}
