import { rmSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

/** The folder name of each disk cache. The caches lie outside the dataset, and any can be deleted at any time. */
const CACHE_FOLDERS = {
  /** What was counted in each corpus file. */
  counts: 'tallies',
  /** The reports of staged checks that passed. */
  stagedChecks: 'staged',
  /** Licence texts that were fetched for a build that has not succeeded yet. */
  fetchedTexts: 'arrivals',
  /** The repositories that `audit` and `verify` cloned. */
  clones: 'history',
  /** The interpreters, packages and environments that tests are run with. */
  python: 'python',
  /** What building each commit of a Python project made. */
  pythonProjects: 'python/projects',
};

export type CacheName = keyof typeof CACHE_FOLDERS;

export function cacheFolder(name: CacheName): string {
  return join(envPaths('corpus-datasheet', { suffix: '' }).cache, CACHE_FOLDERS[name]);
}

/** Deletes whole caches, since an entry does not say which dataset it came from. A failure is ignored. */
export function clearCaches(...names: CacheName[]): void {
  for (const name of names) {
    try {
      rmSync(cacheFolder(name), { recursive: true, force: true });
    } catch {}
  }
}
