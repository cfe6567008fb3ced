// Reads what was changed in a checkout that other people's code could write to. That code may have left git settings,
// pipes and links there, so git is never run in it: the changed files are copied out first.

import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOptions } from '../git/git.ts';
import { isWithin } from '../text/paths.ts';
import { type GitFolder, unreadable } from './git-folder.ts';
import { MODES } from './repository.ts';
import type { TreeFile } from './tree-reader.ts';

export interface ChangedFolder {
  folder: string;
  /** A new checkout of the tree from which `folder` started. */
  original: string;
  /** Patterns for new files that are no changes, as in a `.gitignore`. The folder's own such files apply too. */
  ignored: string;
}

/** Makes the folder's changes in an index that holds the files `entries`. `scratch` is a folder for the copies. */
export async function addFolderChanges(
  git: GitFolder,
  index: GitOptions,
  entries: TreeFile[],
  { folder, original, ignored }: ChangedFolder,
  scratch: string,
): Promise<void> {
  const [before, after] = [new Set(listFiles(original)), new Set(listFiles(folder))];
  const isSame = (path: string): boolean => before.has(path) && isSameFile(join(original, path), join(folder, path));
  const deleted = [...before].filter((path) => !after.has(path));
  const edited = new Set([...after].filter((path) => !isSame(path)));

  const [cwd, patterns] = [join(scratch, 'copies'), join(scratch, 'ignored')];
  await mkdir(cwd);
  await writeFile(patterns, ignored);
  const copy = async (paths: string[]): Promise<void> => {
    for (const path of paths) await cp(join(folder, path), join(cwd, path), { verbatimSymlinks: true, force: false });
  };
  const inCopies = (args: string[], paths: string[]): ReturnType<GitFolder['try']> =>
    git.try(['-c', `core.excludesFile=${patterns}`, '--work-tree', cwd, ...args, '-z', '--stdin'], {
      cwd,
      // `check-ignore` refuses literal paths. With `./` before it, no path is taken for a pattern.
      env: { ...index.env, GIT_LITERAL_PATHSPECS: undefined },
      input: paths.map((path) => `./${path}\0`).join(''),
    });

  const isRuleFile = (path: string): boolean => /(^|\/)\.git(ignore|attributes)$/.test(path);
  await copy([...after].filter((path) => isRuleFile(path) && lstatSync(join(folder, path)).isFile()));
  const added = [...edited].filter((path) => !before.has(path));
  const { stdout } = await inCopies(['check-ignore', '--no-index'], added);
  for (const path of stdout.toString().split('\0')) edited.delete(path.slice(2));

  // A submodule that was changed becomes an ordinary folder, since a tree cannot hold a part of one.
  for (const { mode, path: submodule } of entries) {
    const isInside = (path: string): boolean => isWithin(path, submodule);
    if (mode !== MODES.submodule || ![...deleted, ...edited].some(isInside)) continue;
    deleted.push(submodule);
    for (const path of before) if (isInside(path) && after.has(path)) edited.add(path);
  }

  await copy([...edited]);
  for (const [options, paths] of [
    [['--force-remove'], deleted],
    [['--add', '--replace'], [...edited]],
  ] as const) {
    const { ok, stderr } = await inCopies(['update-index', ...options], [...paths]);
    if (!ok) throw unreadable(stderr);
  }
}

/** Lists a folder's files and links, without following a link or entering a `.git`. */
export function listFiles(root: string, prefix = ''): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.toLowerCase() === '.git') return [];
    if (entry.isDirectory()) return listFiles(root, `${prefix}${entry.name}/`);
    return entry.isFile() || entry.isSymbolicLink() ? prefix + entry.name : [];
  });
}

/** Compares what git would store: a link's text, or a file's bytes and whether it can be run. */
function isSameFile(first: string, second: string): boolean {
  const [a, b] = [lstatSync(first), lstatSync(second)];
  if (a.size !== b.size || a.isFile() !== b.isFile()) return false;
  if (!a.isFile()) return readlinkSync(first) === readlinkSync(second);
  return (a.mode & 0o100) === (b.mode & 0o100) && readFileSync(first).equals(readFileSync(second));
}
