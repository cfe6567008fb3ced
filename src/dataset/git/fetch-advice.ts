// The commands that bring in what an incomplete clone lacks. The tool never runs them, because `check` is offline.

import { shellWord } from '../text/phrases.ts';
import type { Checkout } from './checkout.ts';
import { git } from './git.ts';

/** Returns the remote to fetch from: the one that `ref` starts with, else `origin`, else the first. */
export async function remoteFor({ top }: Checkout, ref = ''): Promise<string> {
  const remotes = String(await git(['remote'], { cwd: top }))
    .split('\n')
    .filter(Boolean);
  return (
    remotes.find((name) => ref.startsWith(`${name}/`)) ??
    remotes.find((name) => name === 'origin') ??
    remotes[0] ??
    'origin'
  );
}

/** Gives the command that fetches a commit, branch or tag with its history, under a name that `--base` will find. */
export async function fetchHistoryCommand(checkout: Checkout, isShallow: boolean, missing = 'HEAD'): Promise<string> {
  const remote = await remoteFor(checkout, missing);
  const [name = ''] = (missing.startsWith(`${remote}/`) ? missing.slice(remote.length + 1) : missing).split(/[~^]/);
  const words = ['git', 'fetch', ...(isShallow ? ['--unshallow'] : []), remote];
  if (/^([\da-f]{40}|[\da-f]{64})$/.test(name)) words.push(name);
  // A host cannot be asked for a shortened id, so that is left to a fetch of every branch.
  else if (!/^(HEAD|[\da-f]{7,})$/.test(name))
    words.push(`+${name}:${name.startsWith('refs/') ? name : `refs/remotes/${remote}/${name}`}`);
  return words.map(shellWord).join(' ');
}

/**
 * Gives the command that completes one folder of a commit in a partial clone. It asks for the folder's tree, because
 * asking for the commit would bring the files of all its ancestors too.
 */
export async function fetchFilesCommand(checkout: Checkout, commit: string, folder: string): Promise<string> {
  const cwd = checkout.top;
  // `rev-parse` would read the top tree to give its id, and a treeless clone lacks it.
  const tree = folder
    ? String(await git(['rev-parse', `${commit}:${folder}`], { cwd })).trim()
    : String(await git(['cat-file', 'commit', commit], { cwd })).split(/\s/, 2)[1];
  return `git fetch --refetch --no-filter ${shellWord(await remoteFor(checkout))} ${tree}`;
}

/** Gives the command that downloads the content of a commit's Git LFS files. */
export async function fetchLfsCommand(checkout: Checkout, commit: string): Promise<string> {
  return `git lfs fetch ${shellWord(await remoteFor(checkout))} ${commit}`;
}
