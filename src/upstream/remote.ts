import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git } from '../source/git.ts';
import { batched } from '../source/objects.ts';
import { fetchInto, type Remote, UnknownObject } from './fetch.ts';
import { localStore } from './local-store.ts';
import { type ObjectStore, UPSTREAM_ENV, UpstreamError } from './repository.ts';

type Job<Result> = (store: ObjectStore) => Promise<Result>;

const FULL_ID = /^([\da-f]{40}|[\da-f]{64})$/;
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
export async function withRemote<Result>(remote: Remote, commits: string[], job: Job<Result>): Promise<Result> {
  if (commits.every((commit) => FULL_ID.test(commit) || !ANY_ID.test(commit))) {
    try {
      return await inScratch(commits, async (gitDir) => job(await partialStore(gitDir, remote, commits)));
    } catch (error) {
      if (!(error instanceof UpstreamError && error.kind === 'unsupported')) throw error;
    }
  }
  return inScratch(commits, async (gitDir) => {
    await fetchInto(gitDir, remote, [], ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*']);
    return job(localStore(gitDir, "the repository's history"));
  });
}

/** Fetches the commits without their files' contents, and returns a store that fetches each file when it is read. */
async function partialStore(gitDir: string, remote: Remote, commits: string[]): Promise<ObjectStore> {
  const unknown = new Map<string, UnknownObject>();
  let hasBlobs = false;
  // One unknown commit fails the whole fetch. The server names it, so try again without it.
  for (let wanted = commits; wanted.length > 0; wanted = wanted.filter((commit) => !unknown.has(commit))) {
    try {
      const stderr = await fetchInto(gitDir, remote, ['--depth=1', '--filter=blob:none'], wanted.map(refspec));
      hasBlobs = stderr.includes('filtering not recognized by server');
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
    lastFetch = lastFetch.then(() => fetchInto(gitDir, remote, ['--filter=blob:none'], ids));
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

async function inScratch<Result>(commits: string[], job: (gitDir: string) => Promise<Result>): Promise<Result> {
  const gitDir = await mkdtemp(join(tmpdir(), 'corpus-datasheet-'));
  const format = commits.every((commit) => commit.length === 64) ? 'sha256' : 'sha1';
  try {
    await git(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, gitDir], { env: UPSTREAM_ENV });
    return await job(gitDir);
  } finally {
    await rm(gitDir, { recursive: true, force: true, maxRetries: 3 });
  }
}
