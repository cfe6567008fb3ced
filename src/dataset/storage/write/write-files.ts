import { chmodSync, lstatSync, mkdtempSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { DatasheetError, hasCode } from '../../text/failure.ts';
import { isRunning } from './processes.ts';
import { moveAway, replaceFile } from './replace-file.ts';
import { deleteScratch, makeSideFolder } from './scratch.ts';

const SCRATCH = /^\.datasheet-(\d+)-\w{6}$/;

export type FileChange =
  /** A file that is replaced keeps its permissions. `mode` gives those of a new one. */
  | { file: string; content: string | Uint8Array; mode?: number }
  | { file: string; moveTo: string }
  | { file: string; delete: true };

/**
 * Makes the changes in order, and undoes them all if one fails. This keeps no journal, so a kill leaves some files old
 * and others new, and nothing to recover. Files that must change together, as the user's records must, need an `Edit`.
 */
export async function writeFiles(
  folder: string,
  changes: Iterable<FileChange> | AsyncIterable<FileChange>,
): Promise<void> {
  const root = resolve(folder);
  const scratch = mkdtempSync(join(root, `.datasheet-${process.pid}-`));
  const scratchIn = new Map([[root, scratch]]);
  const undo: (() => void)[] = [];
  let count = 0;

  /** Calls `change` with a new scratch path, in each folder above `target` until one is on the same file system. */
  function withScratchPath(target: string, change: (path: string) => void): void {
    const parents = foldersDownTo(root, dirname(target));
    for (const parent of parents) {
      const id = String(count++);
      const there = scratchIn.get(parent) ?? makeSideFolder(scratch, id, parent);
      scratchIn.set(parent, there);
      try {
        change(join(there, id));
        return;
      } catch (error) {
        if (!hasCode(error, 'EXDEV') || parent === parents.at(-1)) throw error;
      }
    }
  }

  function move(from: string, to: string): void {
    moveAway(root, from, to);
    undo.push(() => replaceFile(to, from));
  }

  function write(file: string, content: string | Uint8Array, newMode?: number): void {
    const target = resolve(root, file);
    const old = lstatSync(target, { throwIfNoEntry: false });
    if (old?.isDirectory()) {
      if (readdirSync(target).length > 0)
        throw new DatasheetError('in-the-way', 'A folder is where this file must go. Move it away.', { file });
      rmdirSync(target);
    }
    if (old?.isSymbolicLink()) withScratchPath(target, (path) => move(target, path));
    const mode = old?.isFile() ? old.mode : newMode;
    withScratchPath(target, (draft) => {
      const backup = old?.isFile() ? `${draft}.old` : undefined;
      writeFileSync(draft, content);
      if (mode !== undefined) chmodSync(draft, mode);
      replaceFile(draft, target, backup);
      undo.push(() => (backup ? replaceFile(backup, target) : moveAway(root, target, draft)));
    });
  }

  try {
    writeFileSync(join(scratch, '.gitignore'), '*\n');
    for await (const change of changes) {
      const target = resolve(root, change.file);
      if ('content' in change) write(change.file, change.content, change.mode);
      else if ('moveTo' in change) move(target, resolve(root, change.moveTo));
      else withScratchPath(target, (path) => move(target, path));
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  } finally {
    deleteScratch(scratch);
  }
}

/** Lists `root`, and then each folder on the way to `folder`. */
function foldersDownTo(root: string, folder: string): string[] {
  if (folder === root) return [root];
  return [...foldersDownTo(root, folder.startsWith(root + sep) ? dirname(folder) : root), folder];
}

/** Deletes the scratch folders that killed processes left behind. */
export function deleteStaleScratch(root: string): void {
  for (const name of readdirSync(root)) {
    const pid = Number(SCRATCH.exec(name)?.[1]);
    if (pid && !isRunning(pid)) deleteScratch(join(root, name));
  }
}
