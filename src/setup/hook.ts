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

export interface HookChange {
  /** The absolute path of the hook, or of its manager's config. */
  hook: string;
  manager?: 'husky' | 'lefthook';
  changed: boolean;
  /** The folder has no dataset yet, so the hook has nothing to check. */
  isIdle?: boolean;
  /** Where a hook that was there before has been moved. It still runs. */
  keptAs?: string;
}

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/;

/** Makes `check --staged` part of the pre-commit hook, beside whatever is there. */
export async function installHook(cwd: string): Promise<HookChange> {
  const { hook, top, prefix, manager } = await locateHook(cwd);
  if (manager === 'lefthook') return { hook, manager, changed: await editLefthook(hook, top, prefix, true) };
  const stats = lstatSync(hook, { throwIfNoEntry: false });
  // A link may lead to a tracked file, and a hook that is not executable has been switched off.
  const isOpen = stats?.isFile() && (manager === 'husky' || process.platform === 'win32' || (stats.mode & 0o100) !== 0);
  const old = isOpen ? readHook(hook) : '';
  // husky hands its script to sh, so that needs no first line.
  const shebang = SHELL_SHEBANG.exec(old)?.[0] ?? (manager === 'husky' && isOpen ? '' : undefined);
  const block = Buffer.from(hookBlock(prefix)).toString('latin1');
  if (old.includes(block)) return { hook, manager, changed: false };

  const keptAs = stats && shebang === undefined ? join(dirname(hook), KEPT_HOOK) : undefined;
  // Ours goes first, since the rest may end in `exec` or `exit`.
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

/** Takes this dataset's lines out of the hook, and leaves it as it was before. */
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
  // husky generates its own folder anew, and runs the scripts in the one above.
  if (/\.husky[\\/]_[\\/]?$/.test(folder))
    return { hook: resolve(top, folder, '../pre-commit'), top, prefix, manager: 'husky' };
  const lefthook = lefthookConfig(top);
  return lefthook
    ? { hook: lefthook, top, prefix, manager: 'lefthook' }
    : { hook: resolve(top, folder, 'pre-commit'), top, prefix };
}

/** A byte to a character, so that the user's own lines come through whatever they hold. */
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
