import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { blockMarkers, hookBlock, keptName, runKeptHook, SHEBANG, withoutBlock } from './script.ts';

/** A hook's new text. */
interface HookEdit {
  hook: string;
  script: string;
  /** The path to which the existing hook must move, because the check cannot be added to it. */
  keptAs?: string;
}

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/;

/** Works out how to put this dataset's block into a hook. Returns undefined if the hook has today's block. */
export function planBlock(hook: string, prefix: string, isHusky: boolean): HookEdit | undefined {
  const stats = lstatSync(hook, { throwIfNoEntry: false });
  // Edit only a regular, enabled hook. A link may lead to a tracked file, and a hook that is not executable is off.
  const isEditable = stats?.isFile() && (isHusky || process.platform === 'win32' || (stats.mode & 0o100) !== 0);
  const old = isEditable ? readHook(hook) : '';
  const block = asLatin1(hookBlock(prefix));
  if (old.includes(block)) return undefined;

  // husky runs its script with sh, so that script needs no shebang.
  const shebang = SHELL_SHEBANG.exec(old)?.[0] ?? (isHusky && isEditable ? '' : undefined);
  // The check goes first, since the existing script may end in `exec` or `exit`.
  if (shebang !== undefined)
    return { hook, script: shebang + block + withoutBlock(old.slice(shebang.length), markersOf(prefix)) };
  if (!stats) return { hook, script: SHEBANG + block };

  const keptAs = join(dirname(hook), keptName(basename(hook)));
  if (lstatSync(keptAs, { throwIfNoEntry: false })) {
    throw new DatasheetError(
      'in-the-way',
      `An earlier hook is already kept as ${keptAs}. Merge it with ${hook}, or delete one.`,
    );
  }
  return { hook, script: SHEBANG + block + runKeptHook(basename(hook)), keptAs };
}

/** Writes all of the hooks in `folder`, or none. */
export async function writeHooks(folder: string, edits: HookEdit[]): Promise<void> {
  if (edits.length === 0) return;
  mkdirSync(folder, { recursive: true });
  const changes = edits.flatMap(({ hook, script, keptAs }) => [
    ...(keptAs ? [{ file: hook, moveTo: keptAs }] : []),
    { file: hook, content: Buffer.from(script, 'latin1'), mode: 0o755 },
  ]);
  await writeFiles(folder, changes);
}

export function hasBlock(hook: string, prefix: string): boolean {
  const script = readHook(hook);
  return withoutBlock(script, markersOf(prefix)) !== script;
}

/**
 * Removes this dataset's block from `file`, which is the hook `name` or a manager's copy of it. If only the tool's own
 * lines remain, restores the earlier hook or none. Returns whether there was a block.
 */
export async function removeBlock(file: string, name: string, prefix: string): Promise<boolean> {
  if (!hasBlock(file, prefix)) return false;
  const script = withoutBlock(readHook(file), markersOf(prefix));
  const kept = join(dirname(file), keptName(name));
  if (script === SHEBANG + runKeptHook(name) && lstatSync(kept, { throwIfNoEntry: false })) renameSync(kept, file);
  else if (script === SHEBANG) rmSync(file);
  else await writeHooks(dirname(file), [{ hook: file, script }]);
  return true;
}

/**
 * Reads a hook as Latin-1, one character a byte, so that the user's lines survive in any encoding. A link or a missing
 * hook reads as empty.
 */
export function readHook(hook: string): string {
  return lstatSync(hook, { throwIfNoEntry: false })?.isFile() ? readFileSync(hook, 'latin1') : '';
}

function asLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function markersOf(prefix: string): string[] {
  return blockMarkers(prefix).map(asLatin1);
}
