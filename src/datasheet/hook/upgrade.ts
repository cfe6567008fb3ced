// The block that earlier releases put into a hook stops checking a dataset that moves, and from then on never starts the
// tool. So the tool replaces such a block whenever it meets one. Most runs meet none, so keep the imports few.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** Words that only the earlier block has. */
const OUTDATED = 'the dataset has left its folder';

/**
 * Replaces the outdated blocks in a repository's hooks, and returns the hooks' paths. Only with `asksGit` does it find
 * hooks outside the usual two folders. A hook that cannot be written is left.
 */
export async function upgradeHooks(cwd: string, { asksGit }: { asksGit: boolean }): Promise<string[]> {
  const upgraded = new Set<string>();
  for (const folder of asksGit ? await configuredFolder(cwd) : usualFolders(cwd)) {
    const first = resolve(folder, 'pre-commit');
    if (!existsSync(first) || !readFileSync(first, 'latin1').includes(OUTDATED)) continue;
    const [{ planBlock, readHook, writeHooks }, { HOOK_NAMES, prefixesIn }] = await Promise.all([
      import('./script-files.ts'),
      import('./script.ts'),
    ]);
    const isHusky = basename(folder) === '.husky' || existsSync(resolve(folder, '_/husky.sh'));
    for (const hook of HOOK_NAMES.map((name) => resolve(folder, name))) {
      for (const prefix of prefixesIn(Buffer.from(readHook(hook), 'latin1').toString())) {
        try {
          const edit = planBlock(hook, prefix, isHusky);
          // A hook that would have to be moved aside is switched off.
          if (!edit || edit.keptAs) continue;
          await writeHooks(folder, [edit]);
          upgraded.add(hook);
        } catch {}
      }
    }
  }
  return [...upgraded];
}

function usualFolders(folder: string): string[] {
  if (existsSync(resolve(folder, '.git'))) return [resolve(folder, '.git/hooks'), resolve(folder, '.husky')];
  return dirname(folder) === folder ? [] : usualFolders(dirname(folder));
}

async function configuredFolder(cwd: string): Promise<string[]> {
  const { git } = await import('../../dataset/git/git.ts');
  const folder = resolve(cwd, String(await git(['rev-parse', '--git-path', 'hooks'], { cwd })).trim());
  // husky's folder `_` only runs the scripts one level up.
  return [basename(folder) === '_' ? dirname(folder) : folder];
}
