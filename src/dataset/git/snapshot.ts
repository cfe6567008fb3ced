import { join, posix } from 'node:path';
import { DatasheetError } from '../text/failure.ts';
import { isWithin } from '../text/paths.ts';
import { sameFileOnDisk } from './blobs.ts';
import type { Checkout } from './checkout.ts';
import { fetchFilesCommand } from './fetch-advice.ts';
import { git, streamGit, tryGit } from './git.ts';
import { lfsPointer, openLfsContent } from './lfs.ts';
import { batched, objectSizes, readObjects } from './objects.ts';
import type { BlobRef, Source } from './source.ts';

interface Blob {
  id: string;
  isLink: boolean;
}

/** The dataset as it is at a commit. */
export interface CommitSource extends Source {
  commit: string;
  /** The repository. Its `prefix` is the folder that this source reads. */
  checkout: Checkout;
  /** Lists every file of the commit, by its path from the top of the repository. */
  allPaths(): string[];
  /** Opens another folder of the same commit. */
  inFolder(prefix: string): CommitSource;
}

/** Explains why git could not read the blob at a path. It returns undefined if it knows no cause. */
type ExplainFailure = (path: string) => Promise<DatasheetError | undefined>;

const MAX_LINKS = 8;

/** Opens the dataset as it is staged in git's index. In a hook, git's `GIT_INDEX_FILE` says which index that is. */
export async function gitIndex(checkout: Checkout): Promise<Source> {
  const listing = await git(['ls-files', '--stage', '-z'], { cwd: checkout.top });
  return snapshot("git's index", checkout, parseListing(listing, /^(1[02]0\d{3}) (\w+) 0\t(.*)$/s), {
    mayBeOnDisk: true,
  });
}

/** Opens the dataset as it is at a commit. */
export async function gitCommit(checkout: Checkout, commit: string): Promise<CommitSource> {
  const name = `commit ${commit.slice(0, 7)}`;
  const cwd = checkout.top;
  const notFetched = async (folder: string): Promise<DatasheetError | undefined> => {
    const isPartial = (await tryGit(['config', '--get-regexp', '^remote\\..*\\.promisor$'], { cwd })).ok;
    if (!isPartial) return undefined;
    const fetch = await fetchFilesCommand(checkout, commit, folder);
    return new DatasheetError('bad-usage', `This partial clone lacks files of ${name}. Run \`${fetch}\`.`);
  };
  const listing = await git(['ls-tree', '-r', '-z', commit], { cwd }).catch(async (error) => {
    throw (await notFetched('')) ?? error;
  });
  const blobs = parseListing(listing, /^(\d+) blob (\w+)\t(.*)$/s);
  const inFolder = (prefix: string): CommitSource => ({
    ...snapshot(name, { ...checkout, prefix }, blobs, {
      explain: (path) => notFetched(path.startsWith(prefix) ? prefix : ''),
    }),
    commit,
    checkout: { ...checkout, prefix },
    allPaths: () => [...blobs.keys()],
    inFolder,
  });
  return inFolder(checkout.prefix);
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
function snapshot(
  name: string,
  checkout: Checkout,
  blobs: Map<string, Blob>,
  { mayBeOnDisk, explain }: { mayBeOnDisk?: boolean; explain?: ExplainFailure },
): Source {
  const { top, prefix } = checkout;
  // Reads made together share one git process.
  const object = batched((ids) => readObjects(ids, { cwd: top }));
  const sizeOf = batched((ids) => objectSizes(ids, { cwd: top }));
  const diskCopies = new Map<string, ReturnType<typeof sameFileOnDisk>>();

  /** Throws for a blob that is listed but cannot be read. It must never be taken for a file that does not exist. */
  async function fail(path: string, cause?: unknown): Promise<never> {
    throw (
      (await explain?.(path)) ??
      cause ??
      new DatasheetError('system', `git has lost ${path} of ${name}. Run \`git fsck\`, or clone the repository again.`)
    );
  }

  async function content(id: string, path: string): Promise<Buffer> {
    return (await object(id).catch((error) => fail(path, error)))?.content ?? fail(path);
  }

  function blobOf(id: string, path: string): BlobRef {
    return {
      id,
      async size() {
        const size = await sizeOf(id).catch((error) => fail(path, error));
        return Number.isNaN(size) ? fail(path) : size;
      },
    };
  }

  async function* chunksOf(id: string, path: string): AsyncIterable<Uint8Array> {
    try {
      yield* streamGit(['cat-file', 'blob', id], top);
    } catch (error) {
      await fail(path, error);
    }
  }

  /** Finds the blob at a path, following symbolic links. */
  async function locate(path: string, links = 0): Promise<{ id: string; path: string } | undefined> {
    const blob = blobs.get(path);
    if (!blob?.isLink) return blob && { id: blob.id, path };
    const target = (await content(blob.id, path)).toString();
    return target && links < MAX_LINKS ? locate(posix.join(posix.dirname(path), target), links + 1) : undefined;
  }

  async function* stream(id: string, path: string): AsyncIterable<Uint8Array> {
    if (mayBeOnDisk && !diskCopies.has(path)) diskCopies.set(path, sameFileOnDisk(join(top, path), blobOf(id, path)));
    const readDiskCopy = await diskCopies.get(path);
    let isFirst = true;
    for await (const chunk of readDiskCopy?.() ?? chunksOf(id, path)) {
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
      return blob && content(blob.id, blob.path);
    },
    async open(path) {
      const blob = await locate(posix.join(prefix, path));
      return blob && stream(blob.id, blob.path);
    },
    async blob(path) {
      const blob = await locate(posix.join(prefix, path));
      return blob && blobOf(blob.id, blob.path);
    },
    async list(folder) {
      const start = posix.join(prefix, folder, '.').replace(/\/$/, '');
      return [...blobs]
        .filter(([path]) => start === '.' || (path !== start && isWithin(path, start)))
        .map(([path, { isLink }]) => ({ path: posix.relative(`/${prefix}`, `/${path}`), isLink }));
    },
  };
}
