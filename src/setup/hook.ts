import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILE } from '../config/config.ts';
import { DEFAULT_CORPUS } from '../config/usual-names.ts';
import { DatasheetError } from '../model/failure.ts';
import { Transaction } from '../plan/transaction.ts';
import { requireCheckout } from '../source/checkout.ts';
import { git } from '../source/git.ts';
import { fences, hookBlock, KEPT_HOOK, RUN_KEPT_HOOK, SHEBANG } from './hook-script.ts';
import { editLefthook, lefthookConfig } from './lefthook.ts';

/** What installing or uninstalling did. `--json` prints this object as it is. */
interface HookChange {
  /** The absolute path of the hook, or of its manager's config. */
  hook: string;
  manager?: 'husky' | 'lefthook';
  changed: boolean;
  /** True if the folder has no dataset yet, so that the hook has nothing to check. */
  isIdle?: boolean;
  /** The path to which an existing hook was moved. The new hook still runs it. */
  keptAs?: string;
}

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/;

/** Adds `check --staged` to the pre-commit hook, and keeps whatever the hook already does. */
export async function installHook(cwd: string): Promise<HookChange> {
  const { hook, top, prefix, manager } = await locateHook(cwd);
  if (manager === 'lefthook') return { hook, manager, changed: await editLefthook(hook, top, prefix, true) };
  const stats = lstatSync(hook, { throwIfNoEntry: false });
  // Edit only a regular, enabled hook. A link may lead to a tracked file, and a hook that is not executable is off.
  const isEditable =
    stats?.isFile() && (manager === 'husky' || process.platform === 'win32' || (stats.mode & 0o100) !== 0);
  const old = isEditable ? readHook(hook) : '';
  // husky runs its script with sh, so that script needs no shebang.
  const shebang = SHELL_SHEBANG.exec(old)?.[0] ?? (manager === 'husky' && isEditable ? '' : undefined);
  const block = Buffer.from(hookBlock(prefix)).toString('latin1');
  if (old.includes(block)) return { hook, manager, changed: false };

  const keptAs = stats && shebang === undefined ? join(dirname(hook), KEPT_HOOK) : undefined;
  // The check goes first, since the existing script may end in `exec` or `exit`.
  const script =
    shebang !== undefined
      ? shebang + block + withoutBlock(old.slice(shebang.length), prefix)
      : SHEBANG + block + (keptAs ? RUN_KEPT_HOOK : '');
  await writeHook(hook, script, keptAs);
  return {
    hook,
    manager,
    changed: true,
    keptAs,
    isIdle: ![DEFAULT_CORPUS, CONFIG_FILE].some((file) => existsSync(join(cwd, file))),
  };
}

/**
 * Removes this dataset's lines from the hook. If only the tool's own lines remain, restores the earlier hook or none.
 */
export async function uninstallHook(cwd: string): Promise<HookChange> {
  const { hook, top, prefix, manager } = await locateHook(cwd);
  if (manager === 'lefthook') return { hook, manager, changed: await editLefthook(hook, top, prefix, false) };
  const old = existsSync(hook) ? readHook(hook) : '';
  const script = withoutBlock(old, prefix);
  if (script === old) return { hook, changed: false };

  const kept = join(dirname(hook), KEPT_HOOK);
  if (script === SHEBANG + RUN_KEPT_HOOK && lstatSync(kept, { throwIfNoEntry: false })) renameSync(kept, hook);
  else if (script === SHEBANG) rmSync(hook);
  else await writeHook(hook, script);
  return { hook, changed: true };
}

async function locateHook(
  cwd: string,
): Promise<Pick<HookChange, 'hook' | 'manager'> & { top: string; prefix: string }> {
  const { top, prefix } = await requireCheckout(cwd, 'A hook');
  const folder = (await git(['rev-parse', '--git-path', 'hooks'], { cwd: top })).toString().replace(/\n$/, '');
  // husky regenerates `.husky/_`, so the check goes into the user's script in `.husky`, which husky runs.
  if (/\.husky[\\/]_[\\/]?$/.test(folder))
    return { hook: resolve(top, folder, '../pre-commit'), top, prefix, manager: 'husky' };
  const lefthook = lefthookConfig(top);
  return lefthook
    ? { hook: lefthook, top, prefix, manager: 'lefthook' }
    : { hook: resolve(top, folder, 'pre-commit'), top, prefix };
}

/** Reads the hook as Latin-1, one character a byte, so that the user's lines survive in any encoding. */
function readHook(hook: string): string {
  return readFileSync(hook, 'latin1');
}

async function writeHook(hook: string, script: string, keepAs?: string): Promise<void> {
  mkdirSync(dirname(hook), { recursive: true });
  if (keepAs && existsSync(keepAs)) {
    throw new DatasheetError(
      'in-the-way',
      `An earlier hook is already kept as ${keepAs}. Merge it with ${hook}, or delete one.`,
    );
  }
  await Transaction.run(dirname(hook), (transaction) => {
    const draft = transaction.draft(Buffer.from(script, 'latin1'));
    chmodSync(draft, 0o755);
    if (keepAs) transaction.move(hook, keepAs);
    transaction.place(draft, hook);
  });
}

function withoutBlock(script: string, prefix: string): string {
  const [open = '', close = ''] = fences(prefix).map((fence) => Buffer.from(fence).toString('latin1'));
  const [start, end] = [script.indexOf(open), script.indexOf(close)];
  return start === -1 || end < start ? script : script.slice(0, start) + script.slice(end + close.length);
}
