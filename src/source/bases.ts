import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { type Checkout, resolveCommit } from './checkout.ts';
import { git, tryGit } from './git.ts';

export interface BaseChoice {
  /** `--base`. */
  base?: string;
  /** Set where HEAD is itself what is being tested. `target` is the pull request's branch or commit. */
  ci?: { target?: string };
}

const DEEPEN = 'Fetch more history; in GitHub Actions, check out with `fetch-depth: 0`.';

/** The commits whose records the corpus must still have. None before a first commit. */
export async function baseCommits(checkout: Checkout, { base, ci }: BaseChoice): Promise<string[]> {
  if (base !== undefined) return [await forkPoint(checkout, [base])];
  const head = await resolveCommit(checkout, 'HEAD');
  if (head === undefined) return [];
  if (!ci) return [head, ...(await mergeHeads(checkout))];
  return [
    head,
    ...(ci.target ? [await forkPoint(checkout, [`origin/${ci.target}`, ci.target])] : await parents(checkout, head)),
  ];
}

/** Where HEAD left a branch: the records that the branch has gained since are not this change's to keep. */
async function forkPoint(checkout: Checkout, names: string[]): Promise<string> {
  const cwd = checkout.top;
  const isShallow = String(await git(['rev-parse', '--is-shallow-repository'], { cwd })).startsWith('true');
  const commit = (await Promise.all(names.map((name) => resolveCommit(checkout, name)))).find(Boolean);
  if (commit !== undefined) {
    const { ok, stdout } = await tryGit(['merge-base', commit, 'HEAD'], { cwd });
    if (ok) return stdout.toString().trim();
    if (!isShallow || (await parentIds(checkout, 'HEAD')).includes(commit)) return commit;
  }
  const name = quoted(names.at(-1) ?? '');
  const message = isShallow
    ? `This shallow clone does not reach the base ${name}. ${DEEPEN}`
    : `The base ${name} is not in this repository. Fetch it, or give another with \`--base\`.`;
  throw new DatasheetError('bad-usage', message);
}

async function parents(checkout: Checkout, head: string): Promise<string[]> {
  const ids = await parentIds(checkout, head);
  if ((await Promise.all(ids.map((id) => resolveCommit(checkout, id)))).every(Boolean)) return ids;
  throw new DatasheetError(
    'bad-usage',
    `This shallow clone lacks the parent of HEAD, which \`appendOnly\` is checked against. ${DEEPEN}`,
  );
}

/** Read from the commit itself, since a shallow clone tells other commands that it has none. */
async function parentIds({ top }: Checkout, commit: string): Promise<string[]> {
  const [header = ''] = String(await git(['cat-file', 'commit', commit], { cwd: top })).split('\n\n');
  return Array.from(header.matchAll(/^parent (\w+)$/gm), ([, id = '']) => id);
}

async function mergeHeads({ top }: Checkout): Promise<string[]> {
  const path = String(await git(['rev-parse', '--git-path', 'MERGE_HEAD'], { cwd: top })).trim();
  return (await readFile(resolve(top, path), 'utf8').catch(() => '')).split('\n').filter(Boolean);
}
