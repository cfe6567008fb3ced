// Checks an ordinary tree out by copying the files that earlier checkouts had, so that git is asked only for the changed
// ones. The result must equal git's own checkout. The files are copies: a hard link would let one run of tests change the
// next one's.

import { constants, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { groupBy } from '../text/order.ts';
import type { GitFolder } from './git-folder.ts';
import { MissingObject, MODES } from './repository.ts';
import type { TreeFile } from './tree-reader.ts';

const FILES_AT_ONCE = 200;
/** The attributes by which git writes other bytes than it stores. */
const CONVERSION = /eol=crlf|\bident\b|working-tree-encoding|filter=/;
/** The parts of a path that git may refuse on some file system, and the mark of a name that is not UTF-8. */
const UNUSUAL_PATH = /(^|\/)(\.{0,2}(\/|$)|(\.git|git~1)([./: ]|$))|[\\\p{Cf}\ufffd]/iu;

/** The size of each original, by its path. An original lies in a scratch repository, which no sandbox can change. */
const originals = new LRUCache<string, number>({
  maxSize: 2 ** 30,
  sizeCalculation: (size) => size + 4096,
  disposeAfter: (_, path, reason) => reason === 'evict' && rmSync(path, { force: true }),
});

export function isAttributesFile({ path }: TreeFile): boolean {
  return /(^|\/)\.gitattributes$/i.test(path);
}

/** Returns false if the tree is not an ordinary one, so that git must write it. Some files may have been written by then. */
export async function copyFiles(git: GitFolder, files: TreeFile[], root: string): Promise<boolean> {
  const isUnusual = ({ path, mode }: TreeFile): boolean =>
    UNUSUAL_PATH.test(path) || (mode === MODES.link && /gitmod/i.test(path));
  if (files.some(isUnusual)) return false;
  const isOfSubmodule = ({ mode }: TreeFile): boolean => mode === MODES.submodule;
  const stored = files.filter((file) => !isOfSubmodule(file));

  // Each step below fails if its path exists, as where letter case is ignored. So no link is ever followed.
  const folders = new Set(['.']);
  const makeFolder = (path: string): void => {
    if (folders.has(path)) return;
    makeFolder(posix.dirname(path));
    mkdirSync(`${root}/${path}`);
    folders.add(path);
  };
  // Some file systems list a folder in the order of its making, which must be the same for every run.
  const copyInOrder = async (group: TreeFile[]): Promise<void> => {
    for (const file of group) {
      const [original, copy] = [originalOf(git, file), `${root}/${file.path}`];
      if (file.mode === MODES.link) symlinkSync(readFileSync(original), copy);
      else await copyFile(original, copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    }
  };

  try {
    const attributes = stored.filter(isAttributesFile);
    await writeOriginals(git, attributes);
    if (attributes.some((file) => CONVERSION.test(readFileSync(originalOf(git, file), 'latin1')))) return false;
    await writeOriginals(git, stored);
    for (const file of files) makeFolder(isOfSubmodule(file) ? file.path : posix.dirname(file.path));
  } catch {
    // git gets past a file that the clone lacks, or that is in the way. Otherwise it says what is wrong.
    return false;
  }
  const groups = groupBy(stored, ({ path }) => posix.dirname(path)).values();
  return (await Promise.allSettled(Array.from(groups, copyInOrder))).every(({ status }) => status === 'fulfilled');
}

function originalOf(git: GitFolder, { id, mode }: TreeFile): string {
  return `${git.path}/file-${id}-${mode}`;
}

async function writeOriginals(git: GitFolder, files: TreeFile[]): Promise<void> {
  const isAbsent = (file: TreeFile): boolean => originals.get(originalOf(git, file)) === undefined;
  const absent = files.filter(isAbsent);
  for (let start = 0; start < absent.length; start += FILES_AT_ONCE) {
    const batch = absent.slice(start, start + FILES_AT_ONCE);
    const objects = await git.objects(batch.map(({ id }) => id));
    for (const [index, file] of batch.entries()) {
      const object = objects[index];
      if (object?.type !== 'blob') throw new MissingObject(`the contents of ${file.path}`);
      // Another checkout may have written it meanwhile, and be copying it.
      if (!isAbsent(file)) continue;
      writeFileSync(originalOf(git, file), object.content, { mode: file.mode === MODES.program ? 0o777 : 0o666 });
      originals.set(originalOf(git, file), object.content.length);
    }
  }
}
