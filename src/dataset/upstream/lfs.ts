import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { copyFile, lstat, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { gitErrorLine, tryGit } from '../git/git.ts';
import { initBare } from './object-format.ts';
import type { Origin } from './origin.ts';
import { NEVER_ASK } from './remote.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';
import { fetchUrl } from './url.ts';

const MAX_POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/\S+\r?\n(?:ext-.*\r?\n)*oid sha256:([\da-f]{64})\r?\nsize \d+/;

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
    const text = stats.isFile() && stats.size < MAX_POINTER_BYTES ? await readFile(join(folder, path), 'utf8') : '';
    const oid = POINTER.exec(text)?.[1];
    if (oid) pointers.push({ path, oid, text });
  }
  return pointers;
}

/** Copies a pointer's content from a clone's `lfs` folder to `file`. Returns false if it is absent or damaged. */
export async function copyStored(store: string, { oid }: Pointer, file: string): Promise<boolean> {
  const stored = join(store, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
  const hash = createHash('sha256');
  const isIntact = await pipeline(createReadStream(stored), hash).then(
    () => hash.digest('hex') === oid,
    () => false,
  );
  if (isIntact) await copyFile(stored, file);
  return isIntact;
}

/** Has git-lfs download a pointer's content into a clone's `lfs` folder. Throws an `UpstreamError` if it cannot. */
export async function download(store: string, { text }: Pointer, origin: Origin): Promise<void> {
  if (origin.mirror) throw new UpstreamError('unreachable', 'the mirror lacks it; run `git lfs fetch --all` there');
  if (origin.offline) throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
  const settings = {
    'remote.origin.url': fetchUrl(origin, origin.config),
    'lfs.storage': store,
    'lfs.activitytimeout': Math.ceil(origin.config.licenses.timeout),
    'lfs.transfer.maxretries': 1,
  };
  // In an empty repository, git-lfs cannot read a `.lfsconfig` of the project's, which could name any server.
  const gitDir = await mkdtemp(join(tmpdir(), 'corpus-datasheet-'));
  try {
    await initBare(gitDir, 'sha1');
    const options = Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    const env = { ...UPSTREAM_ENV, ...NEVER_ASK, GIT_LFS_SKIP_SMUDGE: undefined };
    const { ok, stderr } = await tryGit([...options, 'lfs', 'smudge'], { cwd: gitDir, input: text, env });
    if (ok) return;
    if (/'lfs' is not a git command/.test(stderr)) throw new UpstreamError('transient', 'git-lfs is not installed');
    throw new UpstreamError(
      'transient',
      /^Error downloading object: .*: (.*)/m.exec(stderr)?.[1] ?? gitErrorLine(stderr),
    );
  } finally {
    await rm(gitDir, { recursive: true, force: true, maxRetries: 3 });
  }
}
