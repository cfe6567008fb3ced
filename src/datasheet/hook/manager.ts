import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { withLf } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { UneditableConfig } from './config-text.ts';
import { HOOK_NAMES, managerScript } from './script.ts';

/** A tool that overwrites git's hooks at each install, so that the check must go into its config. */
export interface HookManager {
  name: 'lefthook' | 'pre-commit';
  /** Matches a hook that the manager wrote. */
  signature: RegExp;
  /** What the manager adds to the name of a hook that it finds in its way. */
  backupSuffix: string;
  /** Lists the paths at which the manager looks for its config, in order. `hook` is the text of `pre-commit`. */
  configPaths(top: string, hook: string): string[];
  /** Returns the config's text with this dataset's check in it. */
  add(text: string, file: string, prefix: string): string;
  /** Returns the config's text without this dataset's check. */
  remove(text: string, file: string, prefix: string): string;
}

export interface ManagerConfig {
  manager: HookManager;
  file: string;
}

/** Finds the config of each manager that has one. The manager that wrote `hook` comes first. */
export function findConfigs(managers: HookManager[], top: string, hook: string): ManagerConfig[] {
  const rank = ({ manager }: ManagerConfig): number => (manager.signature.test(hook) ? 0 : 1);
  return managers
    .flatMap((manager) => {
      const file = manager.configPaths(top, hook).find(existsSync);
      return file ? [{ manager, file }] : [];
    })
    .sort((a, b) => rank(a) - rank(b));
}

/** Adds this dataset's check to a manager's config, or removes it. Returns whether the file changed. */
export async function editConfig(
  { manager, file }: ManagerConfig,
  { top, prefix }: { top: string; prefix: string },
  action: 'add' | 'remove',
): Promise<boolean> {
  const original = readFileSync(file, 'utf8');
  if (action === 'remove' && !original.includes('datasheet')) return false;
  const text = withLf(original);
  let edited: string;
  try {
    edited = manager[action](text, file, prefix);
  } catch (error) {
    if (!(error instanceof UneditableConfig)) throw error;
    const byHand =
      action === 'add'
        ? `make ${HOOK_NAMES.join(' and ')} run \`${managerScript(prefix).trim().split('\n').at(-1)}\` yourself`
        : 'take the datasheet check out of it yourself';
    throw new DatasheetError(
      'cannot-rewrite',
      `${manager.name} manages the hooks here, and its config cannot be edited: ${error.message}. Change that and run this again, or ${byHand}.`,
      { file: relative(top, file) },
    );
  }
  if (edited === text) return false;
  // A config that is a link stays a link.
  const target = realpathSync(file);
  const content = original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
  await writeFiles(dirname(target), [{ file: target, content }]);
  return true;
}
