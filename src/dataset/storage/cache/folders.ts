import { readdirSync, rmSync } from 'node:fs';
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
};

export type CacheName = keyof typeof CACHE_FOLDERS;

const cacheRoot = (): string => envPaths('corpus-datasheet', { suffix: '' }).cache;

export function cacheFolder(name: CacheName): string {
  return join(cacheRoot(), CACHE_FOLDERS[name]);
}

/**
 * Returns the folder of the interpreters, packages and environments that a language's tests are run with. Whatever
 * holds a project's own code belongs in its subfolder `projects`, which a takedown deletes.
 */
export function languageCache(language: string): string {
  return join(cacheRoot(), language);
}

/** Deletes whole caches, since an entry does not say which dataset it came from. A failure is ignored. */
export function clearCaches(...names: CacheName[]): void {
  for (const name of names) tryToDelete(cacheFolder(name));
}

/** Deletes what building projects has made, in every language. A failure is ignored. */
export function clearProjectBuilds(): void {
  try {
    for (const language of readdirSync(cacheRoot())) tryToDelete(join(languageCache(language), 'projects'));
  } catch {}
}

export function tryToDelete(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {}
}
