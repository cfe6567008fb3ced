import { readdirSync, readFileSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { hasCode } from '../text/failure.ts';
import { sortedBy } from '../text/order.ts';
import { fileChunks } from './chunks.ts';
import type { ListedFile, Source } from './source.ts';

/**
 * Makes a source of the files on the disk. Small reads are synchronous, which is several times faster for thousands of
 * licence texts.
 */
export function workTree(root: string): Source {
  const walk = (folder: string): ListedFile[] =>
    (ifPresent(() => readdirSync(resolve(root, folder), { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) return [{ path, isLink: entry.isSymbolicLink() }];
      return entry.name === '.git' ? [] : walk(path);
    });

  return {
    name: 'this folder',
    pathOnDisk: (path) => resolve(root, path),
    read: async (path) => ifPresent(() => readFileSync(resolve(root, path))),
    list: async (folder) => sortedBy(walk(folder), ({ path }) => path),
    async open(path) {
      const file = resolve(root, path);
      if (!ifPresent(() => statSync(file))?.isFile()) return undefined;
      // The file is opened on the first read, so that a stream that is never read holds no file open.
      return { [Symbol.asyncIterator]: () => fileChunks(file)[Symbol.asyncIterator]() };
    },
  };
}

/** Returns a file's size in bytes, or 0 if it is not on the disk. */
export function sizeOnDisk(source: Source, path: string): number {
  const file = source.pathOnDisk?.(path);
  return (file && ifPresent(() => statSync(file).size)) || 0;
}

function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP')) return undefined;
    throw error;
  }
}
