// Finds the folders of a record's files, so that the nearest licence file above each one can be looked for.

import { posix } from 'node:path';
import type { Citation } from '../../dataset/records/citation.ts';
import { distinct } from '../../dataset/text/order.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import type { Revision, TreeEntry } from '../../dataset/upstream/repository.ts';

/** A folder's path and tree id → the files below it. The commits of one repository have most folders in common. */
export type Listings = Map<string, Promise<string[]>>;

const USUAL_ROOTS = ['', 'src', 'lib'];

export function folderOf(path: string): string {
  return posix.dirname(path).replace(/^\.$/, '');
}

/** The folder and those above it, nearest first. The top is left out. */
export function withParents(folder: string): string[] {
  return folder === '' ? [] : [folder, ...withParents(folderOf(folder))];
}

/** Returns the folders that a citation's locations stand for. The top is ''. */
export async function foldersOf(revision: Revision, citation: Citation, listings: Listings): Promise<string[]> {
  const folders = (citation.locations ?? []).map((location) =>
    location.endsWith('/') ? [folderOf(`${location}.`)] : moduleFolders(revision, location, citation, listings),
  );
  return distinct((await Promise.all(folders)).flat());
}

/**
 * Finds the folder of a module that is named without a slash: a file at the top, such as `flag.go`, or a dotted name. It
 * is looked for beside the cited licence file, then in the usual places, and only then everywhere. If several files
 * could be the module, all of their folders count.
 */
async function moduleFolders(
  revision: Revision,
  module: string,
  { file = '' }: Citation,
  listings: Listings,
): Promise<string[]> {
  if (module.includes('.') && (await revision.find(module))?.kind === 'file') return [''];
  const stem = module.replaceAll('.', '/');
  const citedFolder = folderOf(file);
  for (const root of citedFolder === '' ? USUAL_ROOTS : []) {
    const path = posix.join(root, stem);
    if (await revision.find(`${path}/__init__.py`)) return [path];
    if (await revision.find(`${path}.py`)) return [folderOf(path)];
  }
  const files = await filesBelow(revision, await revision.list(''), listings);
  const found = files.flatMap((path) => {
    const name = `/${path.replace(/(\/__init__)?\.\w+$/, '')}`;
    // In the package `a`, the file `b.py` is the module `a.b`, and not `b`.
    const isImportable = (): boolean => !files.includes(`${name.slice(1, -stem.length)}__init__.py`);
    const isNamed = name.endsWith(`/${stem}`) || (module.includes('.') && posix.basename(path) === module);
    return isNamed ? { folder: folderOf(path), isImportable: isImportable() } : [];
  });
  const preferred = [
    found.filter(({ folder }) => isWithin(folder, citedFolder)),
    found.filter(({ isImportable }) => isImportable),
  ];
  return (preferred.find(({ length }) => length > 0) ?? found).map(({ folder }) => folder);
}

async function filesBelow(revision: Revision, entries: TreeEntry[], listings: Listings): Promise<string[]> {
  const lists = entries.map(({ kind, path, id }) => {
    if (kind !== 'folder') return [path];
    const key = `${path}\0${id}`;
    const files = listings.get(key) ?? revision.list(path).then((inside) => filesBelow(revision, inside, listings));
    listings.set(key, files);
    return files;
  });
  return (await Promise.all(lists)).flat();
}
