import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CONFIG_FILE } from '../../dataset/config/config.ts';
import { DEFAULT_CORPUS } from '../../dataset/config/usual-names.ts';
import { type Checkout, requireCheckout } from '../../dataset/git/checkout.ts';
import { git, tryGit } from '../../dataset/git/git.ts';
import { distinct } from '../../dataset/text/order.ts';
import { lefthook } from './lefthook.ts';
import { editConfig, findConfigs, type HookManager, type ManagerConfig } from './manager.ts';
import { preCommit } from './pre-commit.ts';
import { checkName, DATASET_PATHSPECS, HOOK_NAMES } from './script.ts';
import { hasBlock, planBlock, readHook, removeBlock, writeHooks } from './script-files.ts';

/** What installing or uninstalling did. `--json` prints this object as it is. */
interface HookChange {
  /** The absolute path of the `pre-commit` hook, or of its manager's config. */
  hook: string;
  manager?: 'husky' | HookManager['name'];
  changed: boolean;
  /** True if the folder has no dataset yet, so that the hook has nothing to check. */
  isIdle?: boolean;
  /** The path to which an existing hook was moved. The new hook still runs it. If both hooks were, the first. */
  keptAs?: string;
}

interface Hooks extends Checkout {
  /** The folder of the hook scripts that the user may edit. */
  folder: string;
  isHusky: boolean;
  /** The config of the manager in use, if there is one. */
  config?: ManagerConfig;
  /** The config of every manager, in use or not. */
  configs: ManagerConfig[];
}

const MANAGERS = [lefthook, preCommit];

/** Adds `check --staged` to the hooks for commits and merges, and keeps whatever they already do. */
export async function installHook(cwd: string): Promise<HookChange> {
  const hooks = await locateHooks(cwd);
  const { folder, prefix, isHusky, config } = hooks;
  const wasPruned = await removeChecksOfMoved(hooks);
  if (config) return installInConfig(hooks, config, wasPruned);
  const edits = HOOK_NAMES.flatMap((name) => planBlock(join(folder, name), prefix, isHusky) ?? []);
  await writeHooks(folder, edits);
  const change: HookChange = {
    hook: join(folder, 'pre-commit'),
    manager: isHusky ? 'husky' : undefined,
    changed: wasPruned,
  };
  if (edits.length === 0) return change;
  return {
    ...change,
    changed: true,
    keptAs: edits.find(({ keptAs }) => keptAs)?.keptAs,
    isIdle: ![DEFAULT_CORPUS, CONFIG_FILE].some((file) => existsSync(join(cwd, file))),
  };
}

/** Adds the check to a manager's config, and deals with the blocks that an earlier install left in the hooks. */
async function installInConfig(hooks: Hooks, config: ManagerConfig, wasPruned: boolean): Promise<HookChange> {
  const { folder, prefix } = hooks;
  const { manager, file } = config;
  const changes = [wasPruned, await editConfig(config, hooks, 'add')];
  for (const name of HOOK_NAMES) {
    const hook = join(folder, name);
    if (manager.signature.test(readHook(hook))) {
      // The manager now runs the check, so a block would run it a second time.
      for (const each of [hook, hook + manager.backupSuffix]) changes.push(await removeBlock(each, name, prefix));
    } else if (hasBlock(hook, prefix)) {
      // Until the manager is installed in this clone, the block is the only check.
      const edit = planBlock(hook, prefix, false);
      if (edit) await writeHooks(folder, [edit]);
      changes.push(edit !== undefined);
    }
  }
  return { hook: file, manager: manager.name, changed: changes.includes(true) };
}

/** Removes this dataset's check from the hooks and from the managers' configs, whichever of them have it. */
export async function uninstallHook(cwd: string): Promise<HookChange> {
  const hooks = await locateHooks(cwd);
  const { folder, config } = hooks;
  const changes = [await removeChecksOfMoved(hooks), await removeCheck(hooks)];
  return {
    hook: config?.file ?? join(folder, 'pre-commit'),
    manager: config?.manager.name,
    changed: changes.includes(true),
  };
}

/** Returns whether the dataset at `hooks.prefix` had a check. */
async function removeCheck(hooks: Hooks): Promise<boolean> {
  const { folder, commonDir, prefix, configs } = hooks;
  const changes: boolean[] = [];
  for (const each of configs) changes.push(await editConfig(each, hooks, 'remove'));
  // A block may date from before a manager was set up, so it may be in git's default folder, and may have been renamed.
  const suffixes = ['', ...MANAGERS.map(({ backupSuffix }) => backupSuffix)];
  for (const each of new Set([folder, join(commonDir, 'hooks')])) {
    for (const name of HOOK_NAMES)
      for (const suffix of suffixes) changes.push(await removeBlock(join(each, name + suffix), name, prefix));
  }
  return changes.includes(true);
}

/**
 * Removes the checks of the folders that once held a dataset on this branch, and hold none now. `hook uninstall` cannot
 * be run in a folder that is gone. Returns whether there was any.
 */
async function removeChecksOfMoved(hooks: Hooks): Promise<boolean> {
  const folders = async (...command: string[]): Promise<string[]> => {
    const args = ['--no-literal-pathspecs', ...command, '-z', '--', ...DATASET_PATHSPECS];
    const { stdout } = await tryGit(args, { cwd: hooks.top });
    return distinct(
      String(stdout)
        .split('\0')
        .flatMap((path) => (path ? path.replace(/[^/]*$/, '') : [])),
    );
  };
  const present = [hooks.prefix, ...(await folders('ls-files', '--cached', '--others', '--exclude-standard'))];
  const changes: boolean[] = [];
  for (const prefix of await folders('log', '--format=', '--name-only', '--no-renames')) {
    if (present.includes(prefix)) continue;
    // A check that the user wrote, such as one with a pinned `rev`, lacks this name and is theirs to correct.
    const configs = hooks.configs.filter(({ file }) => readFileSync(file, 'utf8').includes(checkName(prefix)));
    changes.push(await removeCheck({ ...hooks, prefix, configs }));
  }
  return changes.includes(true);
}

async function locateHooks(cwd: string): Promise<Hooks> {
  const checkout = await requireCheckout(cwd, 'A hook');
  const { top, commonDir } = checkout;
  const folder = resolve(top, String(await git(['rev-parse', '--git-path', 'hooks'], { cwd: top })).replace(/\n$/, ''));
  const configs = findConfigs(MANAGERS, top, readHook(join(folder, 'pre-commit')));
  // husky regenerates its folder `_`, so the check goes into the user's scripts one level up, which husky runs.
  if (basename(folder) === '_' && (basename(dirname(folder)) === '.husky' || existsSync(join(folder, 'husky.sh'))))
    return { ...checkout, folder: dirname(folder), isHusky: true, configs };
  const isDefaultFolder = folder === join(commonDir, 'hooks');
  // pre-commit refuses to install its hooks when `core.hooksPath` is set.
  const config = configs.find(({ manager }) => manager !== preCommit || isDefaultFolder);
  if (!config && isDefaultFolder && willInstallHusky(top))
    return { ...checkout, folder: join(top, '.husky'), isHusky: true, configs };
  return { ...checkout, folder, isHusky: false, config, configs };
}

/** Whether the next `npm install` will set up husky, after which git ignores its default folder of hooks. */
function willInstallHusky(top: string): boolean {
  const manifest = join(top, 'package.json');
  return (
    [manifest, join(top, '.husky')].every(existsSync) &&
    /"(?:prepare|postinstall)"\s*:\s*"[^"]*\bhusky\b/.test(readFileSync(manifest, 'utf8'))
  );
}
