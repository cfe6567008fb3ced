import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DatasheetError } from '../text/failure.ts';
import { quoted } from '../text/phrases.ts';
import { type Checkout, resolveCommit } from './checkout.ts';
import { fetchHistoryCommand, remoteFor } from './fetch-advice.ts';
import { git, tryGit } from './git.ts';

export interface BaseChoice {
  /** The commit or branch that was given with `--base`. */
  base?: string;
  /**
   * Set in CI, where HEAD itself is being tested. `target` is the branch or commit that a pull request would merge
   * into, or the commit before a push.
   */
  ci?: { target?: string };
  /** The commits that git is merging, where it has not yet written them to MERGE_HEAD. */
  merging?: string[];
}

const IN_ACTIONS = 'in GitHub Actions, check out with `fetch-depth: 0`';

/**
 * Lists the commits whose records the corpus must still have, for `appendOnly`. The list is empty before the first
 * commit.
 */
export async function baseCommits(checkout: Checkout, { base, ci, merging = [] }: BaseChoice): Promise<string[]> {
  if (base !== undefined) return [await forkPoint(checkout, base, ['local', 'remote'])];
  const head = await resolveCommit(checkout, 'HEAD');
  if (head === undefined) return [];
  if (!ci) return [head, ...(merging.length > 0 ? merging : await mergeHeads(checkout))];
  return [
    head,
    ...(ci.target ? [await forkPoint(checkout, ci.target, ['remote', 'local'])] : await parents(checkout, head)),
  ];
}

/**
 * Finds the commit where HEAD forked from `name`. `order` says whether the local branch or the remote's is tried
 * first. The branch's tip would be the wrong base, since HEAD need not have the records that it has gained since.
 */
async function forkPoint(checkout: Checkout, name: string, order: ('local' | 'remote')[]): Promise<string> {
  const cwd = checkout.top;
  const names = { local: name, remote: `${await remoteFor(checkout)}/${name}` };
  const isShallow = String(await git(['rev-parse', '--is-shallow-repository'], { cwd })).startsWith('true');
  const commit = (await Promise.all(order.map((where) => resolveCommit(checkout, names[where])))).find(Boolean);
  if (commit !== undefined) {
    const { ok, stdout } = await tryGit(['merge-base', commit, 'HEAD'], { cwd });
    if (ok) return stdout.toString().trim();
    if (!isShallow || (await parentIds(checkout, 'HEAD')).includes(commit)) return commit;
  }
  const fetch = await fetchHistoryCommand(checkout, isShallow, commit === undefined ? name : undefined);
  const message = isShallow
    ? `This shallow clone does not reach the base ${quoted(name)}. Run \`${fetch}\`; ${IN_ACTIONS}.`
    : `The base ${quoted(name)} is not in this repository. Run \`${fetch}\`, or give another with \`--base\`.`;
  throw new DatasheetError('bad-usage', message);
}

async function parents(checkout: Checkout, head: string): Promise<string[]> {
  const ids = await parentIds(checkout, head);
  if ((await Promise.all(ids.map((id) => resolveCommit(checkout, id)))).every(Boolean)) return ids;
  throw new DatasheetError(
    'bad-usage',
    `This shallow clone lacks the parent of HEAD, which \`appendOnly\` is checked against. Run \`${await fetchHistoryCommand(checkout, true)}\`; ${IN_ACTIONS}.`,
  );
}

/** Reads a commit's parents from the commit object, since in a shallow clone other git commands may report none. */
async function parentIds({ top }: Checkout, commit: string): Promise<string[]> {
  const [header = ''] = String(await git(['cat-file', 'commit', commit], { cwd: top })).split('\n\n');
  return Array.from(header.matchAll(/^parent (\w+)$/gm), ([, id = '']) => id);
}

/** Lists the commits that are being merged into HEAD. */
async function mergeHeads({ top }: Checkout): Promise<string[]> {
  const path = String(await git(['rev-parse', '--git-path', 'MERGE_HEAD'], { cwd: top })).trim();
  return (await readFile(resolve(top, path), 'utf8').catch(() => '')).split('\n').filter(Boolean);
}
