import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWithin, type Plan } from '../model/plan.ts';
import { workTree } from '../source/work-tree.ts';
import { comparePlan, type Difference } from './compare.ts';
import { sweepScratch, Transaction } from './transaction.ts';

export interface Written {
  written: string[];
  deleted: string[];
  /** Where the user's own files went, that `--force` moved out of the way. */
  keptAs: string[];
}

/** Makes the work tree match a plan, and touches no file that already does. */
export async function writePlan(root: string, plan: Plan, inTheWay: string[]): Promise<Written> {
  sweepScratch(root);
  const compare = (): Promise<Difference[]> => comparePlan(plan, workTree(root));
  const known = inTheWay.length === 0 ? await compare() : undefined;
  if (known?.length === 0) return { written: [], deleted: [], keptAs: [] };

  // A README that is a link is edited through it. A link inside the tool's own folders is a stray.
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
    const differences = known ?? (await compare());
    const deleted = differences.filter(({ kind }) => kind === 'stray').map(({ path }) => path);
    const drafts = differences.flatMap((each) =>
      each.kind === 'stray' ? [] : { path: each.path, draft: transaction.draft(each.content) },
    );
    // The mark of ownership goes last, so that a folder that is half cleared is still the tool's to clear.
    for (const path of deleted.toReversed()) transaction.remove(path);
    for (const { draft, path } of drafts)
      transaction.place(draft, isUsersLink(path) ? realpathSync(resolve(root, path)) : path);
    return { written: drafts.map(({ path }) => path), deleted, keptAs };
  });
}

export function freeName(root: string, name: string): string {
  let candidate = name;
  for (let number = 2; existsSync(resolve(root, candidate)); number++) candidate = `${name}${number}`;
  return candidate;
}
