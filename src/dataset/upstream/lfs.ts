import { createReadStream } from 'node:fs';
import { copyFile, lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { configArgs, gitErrorLine, tryGit } from '../git/git.ts';
import { lfsObjectPath, lfsPointer, MAX_POINTER_BYTES } from '../git/lfs.ts';
import { streamDigest } from '../text/digest.ts';
import { withTemporaryRepository } from './empty-repository.ts';
import type { Origin } from './origin.ts';
import { NEVER_ASK } from './remote.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';
import { fetchUrl } from './url.ts';

/** The file in a checkout stands in for the content whose SHA-256 is `oid`. */
export interface Pointer {
  path: string;
  oid: string;
  text: string;
}

/** Reads those of a checkout's files that are Git LFS pointers. */
export async function readPointers(folder: string, paths: string[]): Promise<Pointer[]> {
  const pointers: Pointer[] = [];
  for (const path of paths) {
    const stats = await lstat(join(folder, path));
    if (!stats.isFile() || stats.size >= MAX_POINTER_BYTES) continue;
    const bytes = await readFile(join(folder, path));
    const oid = lfsPointer(bytes);
    if (oid) pointers.push({ path, oid, text: bytes.toString() });
  }
  return pointers;
}

/** Copies a pointer's content from a clone's `lfs` folder to `file`. Returns false if it is absent or damaged. */
export async function copyLfsObject(store: string, { oid }: Pointer, file: string): Promise<boolean> {
  const stored = lfsObjectPath(store, oid);
  const isIntact = (await streamDigest(createReadStream(stored)).catch(() => undefined)) === oid;
  if (isIntact) await copyFile(stored, file);
  return isIntact;
}

/** Has git-lfs download a pointer's content into a clone's `lfs` folder. Throws an `UpstreamError` if it cannot. */
export async function downloadLfsObject(store: string, { text }: Pointer, origin: Origin): Promise<void> {
  if (origin.mirror) throw new UpstreamError('unreachable', 'the mirror lacks it; run `git lfs fetch --all` there');
  if (origin.offline) throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
  const settings = {
    'remote.origin.url': fetchUrl(origin, origin.config),
    'lfs.storage': store,
    'lfs.activitytimeout': Math.ceil(origin.config.licenses.timeout),
    'lfs.transfer.maxretries': 1,
  };
  const env = { ...UPSTREAM_ENV, ...NEVER_ASK, GIT_LFS_SKIP_SMUDGE: undefined };
  // In an empty repository, git-lfs cannot read a `.lfsconfig` of the project's, which could name any server.
  const { ok, stderr } = await withTemporaryRepository('sha1', (cwd) =>
    tryGit([...configArgs(settings), 'lfs', 'smudge'], { cwd, input: text, env }),
  );
  if (ok) return;
  if (/'lfs' is not a git command/.test(stderr)) throw new UpstreamError('transient', 'git-lfs is not installed');
  throw new UpstreamError(
    'transient',
    /^Error downloading object: .*: (.*)/m.exec(stderr)?.[1] ?? gitErrorLine(stderr),
  );
}
