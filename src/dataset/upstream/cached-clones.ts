import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gitErrorLine } from '../git/git.ts';
import { cacheFolder } from '../storage/cache/folders.ts';
import { sha256 } from '../text/digest.ts';
import { fetchAbsentCommits } from './absent-commits.ts';
import { initBare } from './empty-repository.ts';
import { LOCK_FAILURE, OtherObjectFormat, RefLocked } from './fetch-errors.ts';
import { GitFolder } from './git-folder.ts';
import { likelyFormat, type ObjectFormat, withEitherFormat } from './object-format.ts';
import { waitingForLocks } from './ref-locks.ts';
import type { Remote } from './remote.ts';
import { UpstreamError } from './repository.ts';

/** The tip of the default branch, as of the last update that completed. */
export const CACHED_HEAD = 'refs/upstream/head';
const FETCHED_HEAD = 'refs/upstream/fetched-head';
/** The file in a clone that holds its URL. The first release did not write it. */
const URL_FILE = 'upstream-url';

export function cachedClonePath(url: string): string {
  return join(cacheFolder('clones'), `${sha256(url).slice(0, 32)}.git`);
}

/** Creates the cached clone of a URL, or fetches what is new. Several commands may do so at once. */
export async function updateCachedClone(url: string, remote: Remote, commits: string[]): Promise<void> {
  const gitDir = cachedClonePath(url);
  const update = async (format: ObjectFormat): Promise<void> => {
    if (!isClone(gitDir)) await createClone(gitDir, url, format);
    if (!existsSync(join(gitDir, URL_FILE))) writeFileSync(join(gitDir, URL_FILE), url);
    const wants = [`+HEAD:${FETCHED_HEAD}`, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
    await remote.fetch({ gitDir, wants, flags: ['--prune'], hasHistory: true }).catch((error) => {
      if (error instanceof OtherObjectFormat) rmSync(gitDir, { recursive: true, force: true });
      throw error;
    });
    await fetchAbsentCommits(gitDir, remote, commits, format);
    // Move the head last, so that `--offline` never takes a clone whose update failed for a complete one.
    await updateRef(gitDir, CACHED_HEAD, FETCHED_HEAD);
  };
  await withEitherFormat(isClone(gitDir) ? formatOf(gitDir) : likelyFormat(commits), (format) =>
    waitingForLocks(gitDir, remote.retries, () => update(format)),
  );
}

/**
 * Deletes the cached clones whose URL matches, and returns how many it deleted. A clone that does not record its URL
 * could be of any project, so it is deleted too.
 */
export function deleteCachedClones(matches: (url: string) => boolean): number {
  const folder = cacheFolder('clones');
  const chosen = (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .filter((gitDir) => !existsSync(join(gitDir, URL_FILE)) || matches(readFileSync(join(gitDir, URL_FILE), 'utf8')));
  for (const gitDir of chosen) rmSync(gitDir, { recursive: true, force: true, maxRetries: 3 });
  return chosen.length;
}

/** `git init` makes the `objects` folder last. */
function isClone(gitDir: string): boolean {
  return existsSync(join(gitDir, 'objects'));
}

function formatOf(gitDir: string): ObjectFormat {
  return /objectformat = sha256/.test(readFileSync(join(gitDir, 'config'), 'utf8')) ? 'sha256' : 'sha1';
}

/** Makes an empty clone under another name and then renames it, so that no other command sees it half made. */
async function createClone(gitDir: string, url: string, format: ObjectFormat): Promise<void> {
  mkdirSync(cacheFolder('clones'), { recursive: true });
  const draft = mkdtempSync(`${gitDir}-`);
  try {
    writeFileSync(join(draft, URL_FILE), url);
    await initBare(draft, format);
    if (existsSync(gitDir) && !isClone(gitDir)) rmSync(gitDir, { recursive: true, force: true });
    renameSync(draft, gitDir);
  } catch (error) {
    // The rename fails if another command has made the clone meanwhile.
    if (!isClone(gitDir)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

async function updateRef(gitDir: string, ref: string, value: string): Promise<void> {
  const { ok, stderr } = await new GitFolder(gitDir).try(['update-ref', ref, value]);
  if (!ok) throw LOCK_FAILURE.test(stderr) ? new RefLocked() : new UpstreamError('transient', gitErrorLine(stderr));
}
