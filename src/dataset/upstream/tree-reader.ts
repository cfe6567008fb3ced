// Lists and compares git trees in this process, since starting git takes longer than either. Neighbouring trees share
// most of their folders, and each of those is read only once.

import type { GitObject } from '../git/objects.ts';
import { memoized } from '../storage/cache/memoized.ts';
import { MissingObject, MODES, parseTree, type TreeEntry } from './repository.ts';

const MAX_KNOWN_FOLDERS = 5000;

export type Entry = Pick<TreeEntry, 'mode' | 'id'>;

/**
 * A folder's entries, by their names. A name need not be UTF-8, so each of its characters stands for one byte. That of
 * a subfolder ends in `/`, which makes the names sort as git sorts them.
 */
export type Folder = ReadonlyMap<string, Entry>;

/** A file, link or submodule. */
export interface TreeFile extends Entry {
  path: string;
}

export interface Difference {
  /** The path, with one character for each byte. */
  rawPath: string;
  /** Absent if the second tree lacks the path. */
  entry?: Entry;
}

export const toRaw = (path: string): string => Buffer.from(path).toString('latin1');
export const fromRaw = (path: string): string =>
  /[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1').toString() : path;

/** Each `tree` is the id of a commit or of a tree. The methods throw a `MissingObject` if the clone lacks a folder. */
export class TreeReader {
  readonly #read: (name: string) => Promise<GitObject | undefined>;

  constructor(read: (name: string) => Promise<GitObject | undefined>) {
    this.#read = read;
  }

  async id(tree: string): Promise<string> {
    return (await this.#object(tree)).id;
  }

  readonly folder = memoized(
    async (tree: string): Promise<Folder> => {
      const entries = parseTree(await this.#object(tree), '', 'latin1');
      return new Map(entries.map(({ path, mode, id }) => [mode === MODES.folder ? `${path}/` : path, { mode, id }]));
    },
    String,
    MAX_KNOWN_FOLDERS,
  );

  /** Lists what `git ls-tree -r` does. */
  async files(tree: string, prefix = ''): Promise<TreeFile[]> {
    const entries = Array.from(await this.folder(tree), ([name, { mode, id }]) => ({
      path: prefix + fromRaw(name),
      mode,
      id,
    }));
    const isFolder = ({ mode }: Entry): boolean => mode === MODES.folder;
    const inner = await Promise.all(entries.filter(isFolder).map(({ id, path }) => this.files(id, path)));
    return entries.flatMap((entry) => (isFolder(entry) ? (inner.shift() ?? []) : entry));
  }

  /** Finds a file, link or submodule, without following a link. */
  async find(tree: string, path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = { mode: MODES.folder, id: tree };
    for (const name of toRaw(path).split(/(?<=\/)/)) entry = entry && (await this.folder(entry.id)).get(name);
    return entry;
  }

  /** Lists what `git diff-tree -r --no-renames` does. An absent tree has no files. */
  async differences(from: string | undefined, to: string | undefined, prefix = ''): Promise<Difference[]> {
    const [before, after] = await Promise.all([from, to].map((tree) => (tree ? this.folder(tree) : undefined)));
    const names = [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].sort();
    const found = names.flatMap((name): Promise<Difference[]> | Difference | [] => {
      const [old, entry] = [before?.get(name), after?.get(name)];
      if (old?.id === entry?.id && old?.mode === entry?.mode) return [];
      const rawPath = prefix + name;
      return name.endsWith('/') ? this.differences(old?.id, entry?.id, rawPath) : { rawPath, entry };
    });
    return (await Promise.all(found)).flat();
  }

  async #object(tree: string): Promise<GitObject> {
    const object = await this.#read(`${tree}^{tree}`);
    if (!object) throw new MissingObject(`the object ${tree}`);
    return object;
  }
}
