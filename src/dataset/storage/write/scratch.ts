// New and old versions of files wait in a scratch folder at the top of the dataset. They are put in place by renaming,
// which cannot cross file systems, so a linked or mounted file has a side folder on its own file system instead. The file
// `ID.folder` in the scratch folder says where that is.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const POINTER_ENDING = '.folder';

/** Makes a folder that git ignores, and returns its path. */
export function makeIgnoredFolder(path: string): string {
  if (mkdirSync(path, { recursive: true })) writeFileSync(join(path, '.gitignore'), '*\n');
  return path;
}

/** Makes a side folder in `parent`, and returns its path. */
export function makeSideFolder(scratch: string, id: string, parent: string): string {
  const folder = join(parent, sideFolderName(scratch, id));
  writeFileSync(join(scratch, id + POINTER_ENDING), folder, { flush: true });
  return makeIgnoredFolder(folder);
}

export function sideFolderName(scratch: string, id: string): string {
  return `${basename(scratch)}-${id}`;
}

/** Returns the path of a side folder, or undefined if none was made for this id. */
export function findSideFolder(scratch: string, id: string): string | undefined {
  const pointer = join(scratch, id + POINTER_ENDING);
  return existsSync(pointer) ? readFileSync(pointer, 'utf8') : undefined;
}

/** Deletes a scratch folder and its side folders. */
export function deleteScratch(scratch: string): void {
  for (const name of readdirSync(scratch).filter((each) => each.endsWith(POINTER_ENDING))) {
    const id = basename(name, POINTER_ENDING);
    const folder = findSideFolder(scratch, id) ?? '';
    // A pointer that came with a commit could name any folder.
    if (basename(folder) === sideFolderName(scratch, id)) rmSync(folder, { recursive: true, force: true });
  }
  rmSync(scratch, { recursive: true, force: true });
}
