import { LOCK_FILE } from '../ledger/lock.ts';
import { distinct } from '../model/order.ts';
import { shellWord } from '../model/phrases.ts';
import { isWithin, type Plan } from '../model/plan.ts';
import { skim } from '../model/text.ts';
import { requireCheckout } from '../source/checkout.ts';
import { gitIndex } from '../source/snapshot.ts';
import type { Source } from '../source/source.ts';
import { workTree } from '../source/work-tree.ts';

export interface Staged {
  source: Source;
  /** What to do about stale outputs, given the plan and the paths that differ from it. */
  remedy(plan: Plan, paths: string[]): Promise<string>;
}

export async function openStaged(root: string): Promise<Staged> {
  const checkout = await requireCheckout(root, '`--staged`');
  return {
    source: await gitIndex(checkout),
    async remedy(plan, paths) {
      const isRebuilt =
        skim((await workTree(root).read(LOCK_FILE)) ?? new Uint8Array()) === plan.files.get(LOCK_FILE) &&
        paths.includes(LOCK_FILE);
      const outputs = distinct(
        [...plan.files.keys(), ...paths].map((path) => plan.folders.find((folder) => isWithin(path, folder)) ?? path),
      );
      // A hook's reader may be in any folder, and `:/` starts a path at the top of the work tree.
      const add = `git add ${outputs.map((path) => shellWord(checkout.prefix ? `:/${checkout.prefix}${path}` : path)).join(' ')}`;
      const where = checkout.prefix ? ` in ${checkout.prefix}` : '';
      return isRebuilt
        ? `The outputs are rebuilt but not staged: run \`${add}\`.`
        : `Run \`datasheet build\`${where}, then \`${add}\`.`;
    },
  };
}
