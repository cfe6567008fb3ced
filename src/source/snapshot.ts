import { join, posix } from 'node:path';
import { isWithin } from '../model/plan.ts';
import { type BlobId, sameFileOnDisk } from './blobs.ts';
import type { Checkout } from './checkout.ts';
import { git, streamGit } from './git.ts';
import { lfsPointer, openLfsContent } from './lfs.ts';
import { batched, objectSizes, readObjects } from './objects.ts';
import type { Source } from './source.ts';

interface Blob {
  id: string;
  isLink: boolean;
}

const MAX_LINKS = 8;

/** Opens the dataset as it is staged in git's index. In a hook, git's `GIT_INDEX_FILE` says which index that is. */
export async function gitIndex(checkout: Checkout): Promise<Source> {
  const listing = await git(['ls-files', '--stage', '-z'], { cwd: checkout.top });
  return snapshot("git's index", checkout, parseListing(listing, /^(1[02]0\d{3}) (\w+) 0\t(.*)$/s), true);
}

/** Opens the dataset as it is at a commit. */
export async function gitCommit(checkout: Checkout, commit: string): Promise<Source> {
  const listing = await git(['ls-tree', '-r', '-z', commit], { cwd: checkout.top });
  return snapshot(`commit ${commit.slice(0, 7)}`, checkout, parseListing(listing, /^(\d+) blob (\w+)\t(.*)$/s));
}

function parseListing(listing: Buffer, row: RegExp): Map<string, Blob> {
  const blobs = new Map<string, Blob>();
  for (const line of listing.toString().split('\0')) {
    const [, mode, id, path] = row.exec(line) ?? [];
    if (id && path) blobs.set(path, { id, isLink: mode === '120000' });
  }
  return blobs;
}

/**
 * Makes a source from a listing of git blobs. With `mayBeOnDisk`, a file is streamed from the work tree if it has the
 * same bytes there.
 */
function snapshot(name: string, checkout: Checkout, blobs: Map<string, Blob>, mayBeOnDisk = false): Source {
  const { top, prefix } = checkout;
  // Reads made together share one git process.
  const object = batched((ids) => readObjects(ids, { cwd: top }));
  const sizeOf = batched((ids) => objectSizes(ids, { cwd: top }));
  const blobOf = (id: string): BlobId => ({ id, size: () => sizeOf(id) });
  const diskCopies = new Map<string, ReturnType<typeof sameFileOnDisk>>();

  /** Finds the blob at a path, following symbolic links. */
  async function locate(path: string, links = 0): Promise<{ id: string; path: string } | undefined> {
    const blob = blobs.get(path);
    if (!blob?.isLink) return blob && { id: blob.id, path };
    const target = (await object(blob.id))?.content.toString();
    return target && links < MAX_LINKS ? locate(posix.join(posix.dirname(path), target), links + 1) : undefined;
  }

  async function* stream(id: string, path: string): AsyncIterable<Uint8Array> {
    if (mayBeOnDisk && !diskCopies.has(path)) diskCopies.set(path, sameFileOnDisk(join(top, path), blobOf(id)));
    const readDiskCopy = await diskCopies.get(path);
    let isFirst = true;
    for await (const chunk of readDiskCopy?.() ?? streamGit(['cat-file', 'blob', id], top)) {
      const oid = isFirst ? lfsPointer(chunk) : undefined;
      const lfsContent = oid ? await openLfsContent(checkout, path, oid) : undefined;
      yield* lfsContent ?? [chunk];
      isFirst = false;
    }
  }

  return {
    name,
    async read(path) {
      const blob = await locate(posix.join(prefix, path));
      return blob && (await object(blob.id))?.content;
    },
    async open(path) {
      const blob = await locate(posix.join(prefix, path));
      return blob && stream(blob.id, blob.path);
    },
    async blob(path) {
      const blob = await locate(posix.join(prefix, path));
      return blob && blobOf(blob.id);
    },
    async list(folder) {
      const start = posix.join(prefix, folder, '.').replace(/\/$/, '');
      return [...blobs]
        .filter(([path]) => start === '.' || (path !== start && isWithin(path, start)))
        .map(([path, { isLink }]) => ({ path: posix.relative(`/${prefix}`, `/${path}`), isLink }));
    },
  };
}
