// A step's draft and backup are put in place by renaming, which cannot cross file systems. They are kept in the edit's
// folder, unless the step's file is on another file system, as a linked or mounted corpus may be. They are then kept
// beside that file, and `ID.folder` in the edit's folder says where.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DatasheetError, hasCode } from '../../text/failure.ts';
import type { Step } from './journal.ts';
import { EDIT_FOLDER, JOURNAL_FILE } from './unfinished.ts';

const POINTER_ENDING = '.folder';

/** Makes a folder that git ignores, and returns its path. */
export function makeIgnoredFolder(path: string): string {
  if (mkdirSync(path, { recursive: true })) writeFileSync(join(path, '.gitignore'), '*\n');
  return path;
}

/** Gives a new step a folder beside its file, if that file is on another file system than the edit's folder. */
export function makeStepFolder(root: string, { file, id }: Step): void {
  let parent = dirname(resolve(root, file));
  while (!existsSync(parent)) parent = dirname(parent);
  const folder = join(parent, `${EDIT_FOLDER}-${id}`);
  if (parent === root || canRename(join(root, EDIT_FOLDER, id), folder)) return;
  writeFileSync(pointerOf(root, id), folder, { flush: true });
  makeIgnoredFolder(folder);
}

export function stepFolder(root: string, { file, id }: Step): string {
  if (!existsSync(pointerOf(root, id))) return join(root, EDIT_FOLDER);
  const folder = readFileSync(pointerOf(root, id), 'utf8');
  if (existsSync(folder)) return folder;
  const message = `An interrupted edit keeps its versions of this file in ${folder}, which is not there. Mount or restore that folder, and run this again.`;
  throw new DatasheetError('in-the-way', message, { file });
}

/** Deletes the edit's folders. The journal goes first, because it would be misread without the files beside it. */
export function deleteEditFolders(root: string): void {
  if (!existsSync(join(root, EDIT_FOLDER))) return;
  rmSync(join(root, JOURNAL_FILE), { force: true });
  for (const name of readdirSync(join(root, EDIT_FOLDER)).filter((each) => each.endsWith(POINTER_ENDING))) {
    const id = basename(name, POINTER_ENDING);
    const folder = readFileSync(pointerOf(root, id), 'utf8');
    // A pointer that came with a commit could name any folder.
    if (basename(folder) === `${EDIT_FOLDER}-${id}`) rmSync(folder, { recursive: true, force: true });
  }
  rmSync(join(root, EDIT_FOLDER), { recursive: true, force: true });
}

function pointerOf(root: string, id: string): string {
  return join(root, EDIT_FOLDER, id + POINTER_ENDING);
}

/** Tries a rename with an empty folder. Device numbers cannot tell, since two mounts of one disk have the same. */
function canRename(from: string, to: string): boolean {
  mkdirSync(from);
  try {
    renameSync(from, to);
    rmSync(to, { recursive: true });
    return true;
  } catch (error) {
    if (hasCode(error, 'EXDEV')) return false;
    throw error;
  }
}
