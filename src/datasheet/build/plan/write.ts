import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { freeName } from '../../../dataset/storage/write/free-name.ts';
import { deleteStaleScratch, type FileChange, writeFiles } from '../../../dataset/storage/write/write-files.ts';
import { isWithin } from '../../../dataset/text/paths.ts';
import { comparePlan, type FileDifference } from './compare.ts';
import type { Plan } from './plan.ts';

interface WriteResult {
  written: string[];
  deleted: string[];
  /** The new names of the user's files that `--force` moved out of the way. */
  keptAs: string[];
}

/**
 * Makes the work tree match the plan, leaving unchanged files untouched. Each path in `inTheWay` is first renamed to
 * `PATH.orig`.
 */
export async function writePlan(root: string, plan: Plan, inTheWay: string[]): Promise<WriteResult> {
  deleteStaleScratch(root);
  const compare = (): Promise<FileDifference[]> => comparePlan(plan, workTree(root));
  const earlyDifferences = inTheWay.length === 0 ? await compare() : undefined;
  const result: WriteResult = { written: [], deleted: [], keptAs: [] };
  if (earlyDifferences?.length === 0) return result;

  // If a user's file, such as the README, is a symbolic link, write to its target. Links
  // in the tool's folders are deleted.
  const isUsersLink = (path: string): boolean =>
    !plan.folders.some((folder) => isWithin(path, folder)) &&
    existsSync(resolve(root, path)) &&
    lstatSync(resolve(root, path)).isSymbolicLink();

  // The changes are yielded one by one, since the files can be compared only once the user's are out of the way.
  async function* changes(): AsyncIterable<FileChange> {
    for (const file of inTheWay) {
      const moveTo = freeName(root, `${file}.orig`);
      result.keptAs.push(moveTo);
      yield { file, moveTo };
    }
    const differences = earlyDifferences ?? (await compare());
    result.deleted = differences.filter(({ kind }) => kind === 'stray').map(({ path }) => path);
    // Delete in reverse, so that the file that marks a folder as the tool's goes last and a later
    // build can finish an interrupted clean-up.
    for (const file of result.deleted.toReversed()) yield { file, delete: true };
    for (const { path, content } of differences.filter((each) => each.kind !== 'stray')) {
      result.written.push(path);
      yield { file: isUsersLink(path) ? realpathSync(resolve(root, path)) : path, content };
    }
  }
  await writeFiles(root, changes());
  return result;
}
