// Makes a tree from another by replacing whole files, and stores it as git would, without starting git.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { constants, deflateSync } from 'node:zlib';
import { groupBy } from '../text/order.ts';
import { likelyFormat } from './object-format.ts';
import { MODES } from './repository.ts';
import { type Difference, type Entry, fromRaw, type TreeReader, toRaw } from './tree-reader.ts';

/** Each `tree` is the id of a commit or of a tree. */
export class TreeEditor {
  readonly #trees: TreeReader;
  readonly #objects: string;

  /** New objects go in the folder `objects`, which `trees` must read too. */
  constructor(trees: TreeReader, objects: string) {
    this.#trees = trees;
    this.#objects = objects;
  }

  async overlay(base: string, from: string, paths: string[]): Promise<string> {
    const wanted = new Set(paths);
    const changes = (await this.#trees.differences(base, from)).filter(({ rawPath }) => wanted.has(fromRaw(rawPath)));
    return this.#edit(await this.#trees.id(base), changes);
  }

  async withFile(tree: string, path: string, text: string): Promise<string> {
    const root = await this.#trees.id(tree);
    const mode = (await this.#trees.find(root, path))?.mode ?? MODES.file;
    const id = this.#store('blob', Buffer.from(text), root);
    return this.#edit(root, [{ rawPath: toRaw(path), entry: { mode, id } }]);
  }

  async #edit(root: string, changes: Difference[]): Promise<string> {
    if (changes.length === 0) return root;
    const empty = this.#store('tree', Buffer.alloc(0), root);
    const editFolder = async (id: string, inside: Difference[]): Promise<string> => {
      const entries = new Map(await this.#trees.folder(id));
      for (const [name, group] of groupBy(
        inside,
        ({ rawPath }) => rawPath.slice(0, rawPath.indexOf('/') + 1) || rawPath,
      )) {
        const isFolder = name.endsWith('/');
        const below = group.map(({ rawPath, entry }) => ({ rawPath: rawPath.slice(name.length), entry }));
        const entry = isFolder
          ? { mode: MODES.folder, id: await editFolder(entries.get(name)?.id ?? empty, below) }
          : group[0].entry;
        entries.delete(name);
        if (!entry || entry.id === empty) continue;
        // A file takes the place of a folder with its name, and a folder that of a file.
        entries.delete(isFolder ? name.slice(0, -1) : `${name}/`);
        entries.set(name, entry);
      }
      return this.#store('tree', formatFolder(entries), root);
    };
    return editFolder(root, changes);
  }

  /** Writes a loose object, and returns its id. `otherId` shows the repository's hash function. */
  #store(type: 'blob' | 'tree', content: Buffer, otherId: string): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash(likelyFormat([otherId]))
      .update(object)
      .digest('hex');
    const [draft, file] = [join(this.#objects, 'draft'), join(this.#objects, id.slice(0, 2), id.slice(2))];
    if (existsSync(file)) return id;
    mkdirSync(dirname(file), { recursive: true });
    // A running git must never find half of an object.
    writeFileSync(draft, deflateSync(object, { level: constants.Z_NO_COMPRESSION }));
    renameSync(draft, file);
    return id;
  }
}

function formatFolder(entries: Map<string, Entry>): Buffer {
  const parts = [...entries]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, { mode, id }]) => [
      Buffer.from(`${mode} ${name.replace(/\/$/, '')}\0`, 'latin1'),
      Buffer.from(id, 'hex'),
    ]);
  return Buffer.concat(parts);
}
