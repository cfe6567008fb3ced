import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { tryGit } from '../source/git.ts';

/** Words that only the earlier releases' block has. That block stops checking a dataset that moves. */
const OUTDATED = 'the dataset has left its folder';

/**
 * Replaces this dataset's block in each hook that has an outdated one, and returns the paths of those hooks. After a move
 * such a block never starts the tool, so this must be done while it still does. A hook that cannot be written is left.
 */
export async function upgradeHooks(cwd: string): Promise<string[]> {
  const { ok, stdout } = await tryGit(['rev-parse', '--show-prefix', '--git-path', 'hooks'], { cwd });
  const [prefix = '', hooks = ''] = String(stdout).split('\n');
  // husky's folder `_` only runs the scripts one level up.
  const isHusky = basename(hooks) === '_';
  const folder = resolve(cwd, isHusky ? dirname(hooks) : hooks);
  const first = resolve(folder, 'pre-commit');
  if (!ok || !existsSync(first) || !readFileSync(first, 'latin1').includes(OUTDATED)) return [];

  const [{ hasBlock, planBlock, writeHooks }, { HOOK_NAMES }] = await Promise.all([
    import('./hook-files.ts'),
    import('./hook-script.ts'),
  ]);
  const edits = HOOK_NAMES.map((name) => resolve(folder, name))
    .flatMap((hook) => (hasBlock(hook, prefix) && planBlock(hook, prefix, isHusky)) || [])
    .filter(({ keptAs }) => keptAs === undefined);
  return writeHooks(folder, edits).then(
    () => edits.map(({ hook }) => hook),
    () => [],
  );
}
