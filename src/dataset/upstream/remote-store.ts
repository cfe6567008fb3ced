import { batched } from '../git/objects.ts';
import { fetchAbsentCommits } from './absent-commits.ts';
import { withTemporaryRepository } from './empty-repository.ts';
import { UnknownObject } from './fetch-errors.ts';
import { localStore } from './local-store.ts';
import { isFullId, likelyFormat, type ObjectFormat, withEitherFormat } from './object-format.ts';
import type { Remote } from './remote.ts';
import { isUnsupported, type ObjectStore, UpstreamError } from './repository.ts';

type Job<Result> = (store: ObjectStore) => Promise<Result>;
type Fetch = (gitDir: string) => Promise<ObjectStore>;

const ANY_ID = /^[\da-f]{7,64}$/;

/**
 * Returns the local name of a cited commit. A tag or a branch is fetched into `refs/cited/`, whichever of the two it
 * is.
 */
const localName = (commit: string): string =>
  ANY_ID.test(commit) ? commit : `refs/cited/${Buffer.from(commit).toString('hex')}`;
const refspec = (commit: string): string => (ANY_ID.test(commit) ? commit : `+${commit}:${localName(commit)}`);

/**
 * Runs a job on some commits of a remote repository. Only their trees and the files that the job reads are fetched,
 * unless an old server or a shortened commit id makes it necessary to fetch the whole history.
 */
export function withRemote<Result>(remote: Remote, commits: string[], job: Job<Result>): Promise<Result> {
  return withEitherFormat(likelyFormat(commits), (format) => {
    const whole: Fetch = (gitDir) => fullStore(gitDir, remote, commits, format);
    if (commits.some((commit) => ANY_ID.test(commit) && !isFullId(commit, format)))
      return withFetched(format, job, whole);
    return withFetched(format, job, (gitDir) => partialStore(gitDir, remote, commits), whole);
  });
}

/**
 * Runs a job on the commit `HEAD` of a remote repository, which is the tip of its default branch. Unlike `withRemote`,
 * this never fetches the history: from a server that cannot send single files, it takes all the files of that commit.
 */
export function withRemoteHead<Result>(remote: Remote, job: Job<Result>): Promise<Result> {
  const partial: Fetch = (gitDir) => partialStore(gitDir, remote, ['HEAD']);
  return withEitherFormat('sha1', (format) =>
    withFetched(format, job, partial, (gitDir) => shallowStore(gitDir, remote)),
  );
}

/** Runs a job on what `fetch` brings. If the server does not support that, it starts again with `fallback`. */
function withFetched<Result>(format: ObjectFormat, job: Job<Result>, fetch: Fetch, fallback?: Fetch): Promise<Result> {
  return withTemporaryRepository(format, async (gitDir) => job(await fetch(gitDir))).catch((error) => {
    if (!fallback || !isUnsupported(error)) throw error;
    return withFetched(format, job, fallback);
  });
}

/** Fetches `HEAD` with all its files, and none of its ancestors. */
async function shallowStore(gitDir: string, remote: Remote): Promise<ObjectStore> {
  await remote.fetch({ gitDir, wants: [refspec('HEAD')], flags: ['--depth=1'] }).catch((error) => {
    if (!isUnsupported(error)) throw error;
    const reason = 'the server cannot send one commit without its history; clone it yourself, and pass `--mirror DIR`';
    throw new UpstreamError('unreachable', reason);
  });
  const local = localStore(gitDir, 'the repository');
  return { ...local, rootTree: (name) => local.rootTree(localName(name)) };
}

/** Fetches every branch and tag, and then the cited commits that are on none of them. */
async function fullStore(
  gitDir: string,
  remote: Remote,
  commits: string[],
  format: ObjectFormat,
): Promise<ObjectStore> {
  await remote.fetch({ gitDir, wants: ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'] });
  const unknown = await fetchAbsentCommits(gitDir, remote, commits, format);
  const local = localStore(gitDir, "the repository's history");
  return {
    ...local,
    rootTree: (commit) => (unknown.has(commit) ? Promise.reject(unknown.get(commit)) : local.rootTree(commit)),
  };
}

/** Fetches the commits without their files' contents, and returns a store that fetches each file when it is read. */
async function partialStore(gitDir: string, remote: Remote, commits: string[]): Promise<ObjectStore> {
  const unknown = new Map<string, UnknownObject>();
  let hasBlobs = false;
  // One unknown commit fails the whole fetch. The server names it, so try again without it.
  for (let wanted = commits; wanted.length > 0; wanted = wanted.filter((commit) => !unknown.has(commit))) {
    try {
      const flags = ['--depth=1', '--filter=blob:none'];
      const messages = await remote.fetch({ gitDir, wants: wanted.map(refspec), flags });
      hasBlobs = messages.includes('filtering not recognized by server');
      break;
    } catch (error) {
      if (!(error instanceof UnknownObject && wanted.includes(error.id))) throw error;
      unknown.set(error.id, error);
    }
  }

  const local = localStore(gitDir, 'the repository');
  let lastFetch: Promise<unknown> = Promise.resolve();
  const fetchBlob = batched(async (ids) => {
    // Two fetches cannot run in a shallow repository at once, so each waits for the one before.
    lastFetch = lastFetch.then(() => remote.fetch({ gitDir, wants: ids, flags: ['--filter=blob:none'] }));
    await lastFetch.catch((error) => {
      throw error instanceof UnknownObject
        ? new UpstreamError('unsupported', 'the server does not send single files')
        : error;
    });
    return ids;
  });
  return {
    rootTree: (commit) =>
      unknown.has(commit) ? Promise.reject(unknown.get(commit)) : local.rootTree(localName(commit)),
    tree: local.tree,
    blob: async (id) => local.blob(hasBlobs ? id : await fetchBlob(id)),
  };
}
