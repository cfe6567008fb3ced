import type { GitObject } from '../git/objects.ts';
import { memoized } from '../storage/cache/memoized.ts';
import { MissingObject, parseTree } from './repository.ts';

const MAX_KNOWN_FOLDERS = 5000;

/**
 * Returns a function that lists the files of a commit or a tree, as `git ls-tree -r` does. Neighbouring commits share
 * most of their folders, and each of those is read only once.
 */
export function fileLister(
  read: (name: string) => Promise<GitObject | undefined>,
): (tree: string) => Promise<string[]> {
  const entriesOf = memoized(
    async (name: string, folder: string) => {
      const object = await read(name);
      if (!object) throw new MissingObject(`the object ${name.replace('^{tree}', '')}`);
      return parseTree(object, folder);
    },
    (name, folder) => `${name} ${folder}`,
    MAX_KNOWN_FOLDERS,
  );
  async function filesIn(name: string, folder: string): Promise<string[]> {
    const entries = await entriesOf(name, folder);
    const inner = await Promise.all(
      entries.filter(({ kind }) => kind === 'folder').map(({ id, path }) => filesIn(id, path)),
    );
    return entries.flatMap(({ kind, path }) => (kind === 'folder' ? (inner.shift() ?? []) : path));
  }
  return (tree) => filesIn(`${tree}^{tree}`, '');
}
