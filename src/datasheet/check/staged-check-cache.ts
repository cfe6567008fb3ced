// Caches the reports of staged checks that passed. This runs before the rest of the tool
// is loaded, so keep its imports few.

import { DOCUMENTS, LOCK_FILE } from '../../dataset/config/output-files.ts';
import { type BaseChoice, baseCommits } from '../../dataset/git/bases.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { gitCommit } from '../../dataset/git/snapshot.ts';
import type { Source } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import type { CheckOptions, Report } from '../../dataset/report/api.ts';
import { ValueCache } from '../../dataset/storage/cache/value-cache.ts';
import { sha256, streamDigest } from '../../dataset/text/digest.ts';
import { findLeaks, type PrivatePaths } from './private-files.ts';

/** The paths that a check read from git's index, including those that did not exist. */
interface PathsRead {
  files: Set<string>;
  folders: Set<string>;
}

/** What a check reads besides git's index. */
interface OtherInputs {
  readsHistory: boolean;
  /** The held-out file, which is in the work tree but not in git. */
  privateFile?: string;
}

interface PassedCheck extends OtherInputs {
  pathsRead: PathsRead;
  /** A hash of what the index held at `pathsRead`. */
  indexDigest: string;
  /** The base commits against which `appendOnly` passed. */
  bases: string[];
  privateDigest?: string;
  privatePaths: PrivatePaths;
  report: Report;
}

/** Lets `check --staged` reuse the report of a check that passed, if nothing that it read has changed. */
export class StagedCheckCache {
  /** git's index, wrapped to record each path that is read. The check must read through this. */
  readonly source: Source;
  readonly #pathsRead: PathsRead = { files: new Set(), folders: new Set() };
  readonly #cache = new ValueCache('stagedChecks');
  readonly #checkout: Checkout;
  readonly #index: Source;
  readonly #options: CheckOptions & { cwd: string };

  constructor(checkout: Checkout, index: Source, options: CheckOptions & { cwd: string }) {
    this.#checkout = checkout;
    this.#index = index;
    this.#options = options;
    const recording =
      <Result>(paths: Set<string>, read: (path: string) => Result) =>
      (path: string): Result => {
        paths.add(path);
        return read(path);
      };
    const { files, folders } = this.#pathsRead;
    this.source = {
      name: index.name,
      read: recording(files, index.read),
      open: recording(files, index.open),
      blob: index.blob && recording(files, index.blob),
      list: recording(folders, index.list),
    };
  }

  /** Returns the cached report, or undefined if there is none or its inputs have changed. */
  async cachedReport(): Promise<Report | undefined> {
    const cached = await this.#cache.get<PassedCheck>(await this.#key());
    if (!cached || (await digestOfPaths(this.#index, cached.pathsRead)) !== cached.indexDigest) return undefined;
    if ((await this.#privateDigest(cached)) !== cached.privateDigest) return undefined;
    // A private file may have been added anywhere in the repository.
    if ((await findLeaks(this.#checkout, this.#index, cached.privatePaths)).length > 0) return undefined;
    const bases = await this.#bases(cached);
    // With no base, the check has a warning to give.
    if (cached.readsHistory && bases.length === 0) return undefined;
    // A new base commit is acceptable only if it has the same blobs as the index, since
    // then no record can have been lost.
    for (const base of bases) {
      if (cached.bases.includes(base)) continue;
      if ((await digestOfPaths(await gitCommit(this.#checkout, base), cached.pathsRead)) !== cached.indexDigest)
        return undefined;
    }
    return cached.report;
  }

  /**
   * Notes the current state of `otherInputs`, so call this before the check reads them. Returns a function that caches
   * the report; call that only if the check passes.
   */
  async prepareToSave(
    otherInputs: OtherInputs,
  ): Promise<(report: Report, privatePaths: PrivatePaths) => Promise<void>> {
    const bases = await this.#bases(otherInputs);
    const privateDigest = await this.#privateDigest(otherInputs);
    return async (report, privatePaths) => {
      const indexDigest = await digestOfPaths(this.#index, this.#pathsRead);
      const cached: PassedCheck = {
        ...otherInputs,
        pathsRead: this.#pathsRead,
        indexDigest,
        bases,
        privateDigest,
        privatePaths,
        report,
      };
      await this.#cache.set(await this.#key(), cached);
      this.#cache.prune();
    };
  }

  /**
   * The key includes the blob ids of the lock and the datasheet, so that different branches usually get separate
   * entries. It includes the folder, because two datasets with the same files can have different histories.
   */
  async #key(): Promise<string> {
    const { strict = false, mirror, base } = this.#options;
    const outputs = { files: new Set([LOCK_FILE, DOCUMENTS.datasheet]), folders: new Set<string>() };
    return JSON.stringify([
      'staged',
      this.#checkout.prefix,
      strict,
      mirror,
      base,
      await digestOfPaths(this.#index, outputs),
    ]);
  }

  async #bases({ readsHistory }: OtherInputs): Promise<string[]> {
    const { base, merging }: BaseChoice = this.#options;
    return readsHistory ? baseCommits(this.#checkout, { base, merging }) : [];
  }

  async #privateDigest({ privateFile }: OtherInputs): Promise<string | undefined> {
    const chunks =
      privateFile === undefined ? undefined : await workTree(this.#options.cwd).open(privateFile.replaceAll('\\', '/'));
    return chunks && streamDigest(chunks);
  }
}

/** Hashes the blob ids of the files and the listings of the folders, as `source` has them. */
async function digestOfPaths(source: Source, { files, folders }: PathsRead): Promise<string> {
  const ids = await Promise.all(Array.from(files, async (path) => (await source.blob?.(path))?.id));
  return sha256(JSON.stringify([ids, await Promise.all(Array.from(folders, source.list))]));
}
