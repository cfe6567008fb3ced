// Writes a tree as `git clone --recurse-submodules` would, with its Git LFS files, and says what it had to leave out.

import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOptions } from '../git/git.ts';
import { memoized } from '../storage/cache/memoized.ts';
import { copyFiles, isAttributesFile } from './copied-checkout.ts';
import { type GitFolder, unreadable } from './git-folder.ts';
import { copyLfsObject, downloadLfsObject, type Pointer, readPointers } from './lfs.ts';
import type { Origin } from './origin.ts';
import { MODES, UpstreamError } from './repository.ts';
import { localClones, originOf, readSubmodules, type Submodule } from './submodules.ts';
import type { TreeReader } from './tree-reader.ts';

/** What is needed of a submodule's history. */
interface Subproject {
  commit(id: string): Promise<unknown>;
  checkOut(tree: string, folder: string): Promise<string[]>;
  whyMissing(path: string): string;
}

/** Where the parts of a tree that its own git objects do not hold are looked for. */
export interface CheckOutContext {
  gitDir: string;
  trees: TreeReader;
  /** Without it, only the clone itself is looked in. */
  origin?: Origin;
  /** Opens a submodule's history: a local clone or, without one, the cached clone of its origin. */
  open(commit: string, origin: Origin, gitDir?: string): Promise<Subproject>;
}

/** Each path that a checkout lacks, with a clause that names it and says why. */
export type Missing = Map<string, string>;

type CheckOut = (git: GitFolder, index: GitOptions, tree: string, folder: string) => Promise<Missing>;

export function checkOutFrom({ gitDir, trees, origin, open }: CheckOutContext): CheckOut {
  const store = join(gitDir, 'lfs');
  // Each record checks out two trees or more, so a failure is remembered too.
  const downloadOnce = memoized(downloadLfsObject, (_, { oid }) => oid);
  const openSubmodule = memoized(
    async (commit: string, submodule: Submodule, parent: Origin): Promise<Subproject> => {
      const own = originOf(submodule, parent);
      for (const clone of [...localClones(submodule, gitDir, own), ...(own.mirror ? [] : [undefined])]) {
        const history = await open(commit, own, clone);
        if (await history.commit(commit)) return history;
      }
      throw new UpstreamError(
        'unreachable',
        `${own.mirror ? 'the mirror' : 'its repository'} lacks ${own.project} at ${commit.slice(0, 8)}`,
      );
    },
    (commit, { url }) => `${commit} ${url}`,
  );

  async function fillPointer(pointer: Pointer, file: string): Promise<void> {
    if (await copyLfsObject(store, pointer, file)) return;
    if (origin) await downloadOnce(store, pointer, origin);
    if (!(await copyLfsObject(store, pointer, file))) throw new UpstreamError('unreachable', 'the clone lacks it');
  }

  return async (git, index, tree, folder) => {
    const entries = await trees.files(tree);
    await mkdir(folder, { recursive: true });
    const isWritten = await copyFiles(git, entries, folder);
    const unwritten = isWritten ? [] : await writeWithGit(git, index, tree, folder, entries);
    const missing: Missing = new Map(unwritten.map((path) => [path, `the clone lacks the contents of ${path}`]));
    const noteFailure =
      (path: string, kind: string) =>
      (error: unknown): void => {
        if (!(error instanceof UpstreamError)) throw error;
        missing.set(path, `the ${kind} ${path} could not be had (${error.message})`);
      };

    if (!isWritten && entries.some(isAttributesFile)) {
      const options = { cwd: folder, env: { ...index.env, GIT_LITERAL_PATHSPECS: undefined } };
      const paths = await git.fields(['--work-tree', folder, 'ls-files', '-z', ':(attr:filter=lfs)'], options);
      for (const pointer of await readPointers(
        folder,
        paths.filter((path) => isPlainPath(folder, path)),
      ))
        await fillPointer(pointer, join(folder, pointer.path)).catch(noteFailure(pointer.path, 'Git LFS file'));
    }

    const links = entries.filter(({ mode, path }) => mode === MODES.submodule && isPlainPath(folder, path));
    const submodules = links.length > 0 ? await readSubmodules(git, tree) : undefined;
    async function fillSubmodule(path: string, commit: string): Promise<void> {
      const submodule = submodules?.get(path);
      if (!submodule || !origin) throw new UpstreamError('unreachable', 'its address is not known');
      const history = await openSubmodule(commit, submodule, origin);
      for (const inner of await history.checkOut(commit, join(folder, path)))
        missing.set(`${path}/${inner}`, `in the submodule ${path}, ${history.whyMissing(inner)}`);
    }
    for (const { path, id } of links) await fillSubmodule(path, id).catch(noteFailure(path, 'submodule'));
    return missing;
  };
}

/** Whether a path exists and passes through no link. Where letter case is ignored, a link may stand in a folder's place. */
function isPlainPath(folder: string, path: string): boolean {
  const file = join(realpathSync(folder), path);
  return existsSync(file) && realpathSync(file) === file;
}

/** Writes the files that git holds itself. Returns the paths of those whose contents the clone lacks. */
async function writeWithGit(
  git: GitFolder,
  index: GitOptions,
  tree: string,
  cwd: string,
  entries: { id: string; path: string }[],
): Promise<string[]> {
  const { ok, stderr } = await git.try(['--work-tree', cwd, 'read-tree', '--reset', '-u', tree], { ...index, cwd });
  if (ok) return [];
  // git carries on past a file that it cannot read. Any other cause of an unwritten file is an error.
  const unwritten = entries.filter(({ path }) => !lstatSync(join(cwd, path), { throwIfNoEntry: false }));
  if (unwritten.length === 0 || (await git.objects(unwritten.map(({ id }) => id))).some(Boolean))
    throw unreadable(stderr);
  // The failed command wrote no index.
  await git.text(['read-tree', tree], index);
  return unwritten.map(({ path }) => path);
}
