import { resolve } from 'node:path';
import { DatasheetError } from '../text/failure.ts';
import { gitErrorLine, tryGit } from './git.ts';

/** The user's git repository, and where the dataset is in it. */
export interface Checkout {
  /** The top of the work tree. */
  top: string;
  /** The path of the dataset's folder from `top`. It is empty, or ends in a slash. */
  prefix: string;
  /** The git folder that linked worktrees share. */
  commonDir: string;
}

/** Finds the git repository that holds a folder. Returns undefined if there is none. */
export async function findCheckout(cwd: string): Promise<Checkout | undefined> {
  const { ok, stdout, stderr } = await tryGit(['rev-parse', '--show-toplevel', '--show-prefix', '--git-common-dir'], {
    cwd,
  });
  if (!ok && /not a git repository/i.test(stderr)) return undefined;
  if (!ok) throw new DatasheetError('system', `git cannot use this repository: ${gitErrorLine(stderr)}`);
  const [top = '', prefix = '', commonDir = ''] = stdout.toString().split('\n');
  return { top, prefix, commonDir: resolve(top, prefix, commonDir) };
}

export async function requireCheckout(cwd: string, purpose: string): Promise<Checkout> {
  const checkout = await findCheckout(cwd);
  if (checkout) return checkout;
  throw new DatasheetError(
    'bad-usage',
    `${purpose} needs a git repository, and this folder is in none. Run \`git init\` first.`,
  );
}

/**
 * Resolves a name to a commit's id. Returns undefined if there is no such commit, as for HEAD before the first commit.
 */
export async function resolveCommit({ top }: Checkout, name: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`], {
    cwd: top,
  });
  return ok ? stdout.toString().trim() : undefined;
}
