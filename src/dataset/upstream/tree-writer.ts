import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type GitOptions, gitErrorLine } from '../git/git.ts';
import { sha256 } from '../text/digest.ts';
import { type CheckOutContext, checkOutFrom, type Missing } from './check-out.ts';
import { addFolderChanges } from './folder-changes.ts';
import { type GitFolder, unreadable } from './git-folder.ts';
import {
  binaryStubs,
  stripOptions,
  withAddedLinesCounted,
  withFinalNewline,
  withoutBinaryStubs,
} from './patch-text.ts';
import { MissingObject } from './repository.ts';
import type { TreeEditor } from './tree-editor.ts';
import type { TreeReader } from './tree-reader.ts';

/** Thrown when a patch does not apply. The message is git's reason. */
export class PatchError extends Error {}

/** Each `tree` is the id of a commit or of a tree. The methods may be called concurrently. */
export interface TreeWriter {
  /**
   * Returns the id of the tree that a patch makes. Throws a `PatchError` if it does not apply, and a `MissingObject` if
   * the clone lacks a file that it changes. A file for which it says only "Binary files differ" has no contents in that
   * tree, so `checkOut` reports it. With `isLenient`, a hunk also applies where the lines around it differ.
   */
  applyPatch(tree: string, patch: string, options?: { isLenient: boolean }): Promise<string>;
  /** Returns the patch that makes exactly one tree of another, in whatever encoding their files are. Empty if they are equal. */
  exactPatch(from: string, to: string): Promise<string>;
  /**
   * Lists the files that a patch for this tree changes, whether or not it applies. A renamed file is listed once, under
   * its new path. Returns undefined if the text is not a patch.
   */
  patchPaths(tree: string, patch: string): Promise<string[] | undefined>;
  /** Returns the id of a tree that is `base` with these files as they are in `from`, or deleted if it has none. */
  overlay(base: string, from: string, paths: string[]): Promise<string>;
  /** Returns the id of a tree in which this file has this text. It keeps its mode, if the tree has it. */
  withFile(tree: string, path: string, text: string): Promise<string>;
  /** Returns the id of a tree with the changes made in a checkout of it. `ignored` is like a `.gitignore` for new files. */
  withChangesIn(tree: string, folder: string, ignored: string): Promise<string>;
  /** Writes a tree into a new folder, with its submodules and Git LFS files. Returns the paths that could not be had. */
  checkOut(tree: string, folder: string): Promise<string[]>;
  /** Says why a path could not be had, in a clause that names it. */
  whyMissing(path: string): string;
}

/**
 * The ways to apply a patch that a model wrote, strictest first. It may miscount a hunk's lines, or misquote those around
 * it. With `-C0`, git gives up as much of that context as it must, as `patch --fuzz` does.
 */
const LENIENT_OPTIONS = [[], ['--recount'], ['--ignore-whitespace'], ['--recount', '--ignore-whitespace', '-C0']];

export function treeWriter(
  openScratch: () => Promise<GitFolder>,
  editor: TreeEditor,
  context: CheckOutContext,
): TreeWriter {
  const { trees } = context;
  const checkOut = checkOutFrom(context);
  const reasons: Missing = new Map();
  const stubs = new Set<string>();

  /** Runs a job with a git index of its own. */
  async function withIndex<Result>(job: (git: GitFolder, index: GitOptions) => Promise<Result>): Promise<Result> {
    const git = await openScratch();
    const file = join(git.path, `index-${randomUUID()}`);
    return job(git, { env: { GIT_INDEX_FILE: file } }).finally(() => rm(file, { force: true }));
  }

  const editTree = (tree: string, edit: (git: GitFolder, index: GitOptions) => Promise<unknown>): Promise<string> =>
    withIndex(async (git, index) => {
      await git.text(['read-tree', tree], index);
      await edit(git, index);
      return (await git.text(['write-tree', '--missing-ok'], index)).trim();
    });

  return {
    applyPatch: (tree, patch, options) =>
      editTree(tree, async (git, index) => {
        if (options?.isLenient) await applyToIndex(git, index, withAddedLinesCounted(patch), LENIENT_OPTIONS);
        else await applyToIndex(git, index, patch, [[]]);
        for (const path of await applyBinaryStubs(git, index, trees, tree, patch)) stubs.add(path);
      }),
    // git writes every file that it takes for a large one as binary data, which is ASCII.
    exactPatch: async (from, to) =>
      (await openScratch()).text([
        '-c',
        'core.bigFileThreshold=0',
        'diff-tree',
        '-r',
        '--binary',
        '--no-renames',
        from,
        to,
      ]),
    patchPaths: async (tree, patch) => pathsInPatch(await openScratch(), trees, tree, patch),
    overlay: (base, from, paths) => editor.overlay(base, from, paths),
    withFile: (tree, path, text) => editor.withFile(tree, path, text),
    withChangesIn: (tree, folder, ignored) =>
      editTree(tree, async (git, index) => {
        const scratch = await mkdtemp(join(git.path, 'changes-'));
        try {
          const original = join(scratch, 'original');
          await withIndex((_, own) => checkOut(git, own, tree, original));
          await addFolderChanges(git, index, await trees.files(tree), { folder, original, ignored }, scratch);
        } finally {
          await rm(scratch, { recursive: true, force: true });
        }
      }),
    checkOut: (tree, folder) =>
      withIndex(async (git, index) => {
        const missing = await checkOut(git, index, tree, resolve(folder));
        for (const [path, reason] of missing) reasons.set(path, reason);
        return [...missing.keys()];
      }),
    whyMissing: (path) =>
      stubs.has(path)
        ? `the patch says only "Binary files differ" for ${path}`
        : (reasons.get(path) ?? `the clone lacks the contents of ${path}`),
  };
}

async function applyToIndex(git: GitFolder, index: GitOptions, patch: string, ways: string[][]): Promise<void> {
  const input = withoutBinaryStubs(patch);
  if (input.trim() === '') return;
  const reasons: string[] = [];
  for (const options of ways.flatMap((way) => stripOptions(input).map((strip) => [...way, strip]))) {
    const { ok, stderr } = await git.try(['apply', '--cached', '--whitespace=nowarn', ...options], { ...index, input });
    if (ok) return;
    const [, lacking] = /^error: failed to read (.*)/m.exec(stderr) ?? [];
    if (lacking !== undefined) throw new MissingObject(`the contents of ${lacking}`);
    // A fault of this machine, such as a full disk, says nothing about the patch.
    if (/^(error|fatal): .*(unable to (write|create)|out of (memory|diskspace)|No space left)/im.test(stderr))
      throw unreadable(stderr);
    reasons.push(gitErrorLine(stderr));
  }
  throw new PatchError(reasons.find((reason) => !reason.endsWith('does not exist in index')) ?? reasons[0]);
}

/** Gives each such file the id of an object that does not exist, or deletes it. Returns the paths of the former. */
async function applyBinaryStubs(
  git: GitFolder,
  index: GitOptions,
  trees: TreeReader,
  tree: string,
  patch: string,
): Promise<string[]> {
  const lacking: string[] = [];
  for (const stub of binaryStubs(patch)) {
    const [path] = (await pathsInPatch(git, trees, tree, stub)) ?? [];
    if (path === undefined) continue;
    const isDeleted = / and \/dev\/null differ/.test(stub);
    const input = `${isDeleted ? 0 : 100644} ${sha256(stub).slice(0, tree.length)}\t${path}\0`;
    await git.text(['update-index', '-z', '--index-info'], { ...index, input });
    if (!isDeleted) lacking.push(path);
  }
  return lacking;
}

async function pathsInPatch(
  git: GitFolder,
  trees: TreeReader,
  tree: string,
  patch: string,
): Promise<string[] | undefined> {
  const readings: string[][] = [];
  for (const strip of stripOptions(patch)) {
    const { ok, stdout } = await git.try(['apply', '--numstat', '-z', strip], { input: withFinalNewline(patch) });
    const paths = Array.from(stdout.toString().matchAll(/\S+\t\S+\t([^\0]*)\0/g), ([, path = '']) => path);
    if (ok) readings.push([...new Set(paths)]);
  }
  if (readings.length < 2) return readings[0];
  const files = new Set((await trees.files(tree)).map(({ path }) => path));
  return readings.find((paths) => paths.some((path) => files.has(path))) ?? readings[0];
}
