import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { freeName } from '../../../dataset/storage/write/free-name.ts';
import { deleteStaleScratch, Transaction } from '../../../dataset/storage/write/transaction.ts';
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
  if (earlyDifferences?.length === 0) return { written: [], deleted: [], keptAs: [] };

  // If a user's file, such as the README, is a symbolic link, write to its target. Links
  // in the tool's folders are deleted.
  const isUsersLink = (path: string): boolean =>
    !plan.folders.some((folder) => isWithin(path, folder)) &&
    existsSync(resolve(root, path)) &&
    lstatSync(resolve(root, path)).isSymbolicLink();

  return Transaction.run(root, async (transaction) => {
    const keptAs = inTheWay.map((path) => {
      const name = freeName(root, `${path}.orig`);
      transaction.move(path, name);
      return name;
    });
    const differences = earlyDifferences ?? (await compare());
    const deleted = differences.filter(({ kind }) => kind === 'stray').map(({ path }) => path);
    const drafts = differences.flatMap((each) =>
      each.kind === 'stray' ? [] : { path: each.path, draft: transaction.draft(each.content) },
    );
    // Delete in reverse, so that the file that marks a folder as the tool's goes last and a later
    // build can finish an interrupted clean-up.
    for (const path of deleted.toReversed()) transaction.remove(path);
    for (const { draft, path } of drafts)
      transaction.place(draft, isUsersLink(path) ? realpathSync(resolve(root, path)) : path);
    return { written: drafts.map(({ path }) => path), deleted, keptAs };
  });
}
