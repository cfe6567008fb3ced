// Writes an ordinary tree's files from memory, so that git is asked only for those that no earlier checkout had. That
// takes a sixth of the time of git's own checkout, which it must equal. Each checkout has files of its own: a hard
// link would let one run of tests change the next one's.

import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { GitFolder } from './git-folder.ts';
import { MODES } from './repository.ts';
import type { TreeFile } from './tree-reader.ts';

const FILES_AT_ONCE = 200;
/** The attributes by which git writes other bytes than it stores. */
const CONVERSION = /eol=crlf|\bident\b|working-tree-encoding|filter=/;
/** The parts of a path that git may refuse on some file system, and the mark of a name that is not UTF-8. */
const UNUSUAL_PATH = /(^|\/)(\.{0,2}(\/|$)|(\.git|git~1)([./: ]|$))|[\\\p{Cf}\ufffd]/iu;

/** The contents of files, by their repository and their id. */
const kept = new LRUCache<string, Buffer>({ maxSize: 128 * 2 ** 20, sizeCalculation: ({ length }) => length + 200 });

export function isAttributesFile({ path }: TreeFile): boolean {
  return /(^|\/)\.gitattributes$/i.test(path);
}

/** Returns false if the tree is not an ordinary one, so that git must write it. Some files may have been written by then. */
export async function writeFromMemory(git: GitFolder, files: TreeFile[], root: string): Promise<boolean> {
  const isUnusual = ({ path, mode }: TreeFile): boolean =>
    UNUSUAL_PATH.test(path) || (mode === MODES.link && /gitmod/i.test(path));
  if (files.some(isUnusual)) return false;
  const attributes = await contentsOf(git, files.filter(isAttributesFile));
  if (!attributes || attributes.some((text) => CONVERSION.test(String(text)))) return false;

  // Each step below fails if its path exists, as where letter case is ignored. So no link is ever followed.
  const folders = new Set(['.']);
  const makeFolder = (path: string): void => {
    if (folders.has(path)) return;
    makeFolder(posix.dirname(path));
    mkdirSync(`${root}/${path}`);
    folders.add(path);
  };
  const write = ({ path, mode }: TreeFile, content: Buffer): void => {
    makeFolder(posix.dirname(path));
    if (mode === MODES.link) symlinkSync(content, `${root}/${path}`);
    else writeFileSync(`${root}/${path}`, content, { flag: 'wx', mode: mode === MODES.program ? 0o777 : 0o666 });
  };

  const stored = files.filter(({ mode }) => mode !== MODES.submodule);
  try {
    for (let start = 0; start < stored.length; start += FILES_AT_ONCE) {
      const batch = stored.slice(start, start + FILES_AT_ONCE);
      const contents = await contentsOf(git, batch);
      if (!contents) return false;
      for (const [index, content] of contents.entries()) write(batch[index] as TreeFile, content);
    }
    for (const { path, mode } of files) if (mode === MODES.submodule) makeFolder(path);
    return true;
  } catch {
    // git gets past a file that is in the way, and otherwise says what is wrong.
    return false;
  }
}

/** Returns undefined if the repository lacks one of the files. */
async function contentsOf(git: GitFolder, files: TreeFile[]): Promise<Buffer[] | undefined> {
  const keyOf = (id: string): string => `${git.path} ${id}`;
  const contents = new Map(files.map(({ id }) => [id, kept.get(keyOf(id))]));
  const unread = [...contents].flatMap(([id, content]) => (content ? [] : id));
  for (const object of unread.length > 0 ? await git.objects(unread) : []) {
    if (object?.type !== 'blob') return undefined;
    // Without a copy, one file would keep the whole of git's reply in memory.
    const content = Buffer.from(object.content);
    kept.set(keyOf(object.id), content);
    contents.set(object.id, content);
  }
  return files.map(({ id }) => contents.get(id) as Buffer);
}
