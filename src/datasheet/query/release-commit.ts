import { isDeepStrictEqual } from 'node:util';
import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { tryGit } from '../../dataset/git/git.ts';
import { gitCommit } from '../../dataset/git/snapshot.ts';
import { readLock } from '../../dataset/storage/formats/lock.ts';
import type { Release } from '../../dataset/storage/formats/releases.ts';

/** Finds a commit whose lock has the hashes of a release's files. Returns undefined if this clone has none. */
export async function commitOfRelease(checkout: Checkout, { corpus = {} }: Release): Promise<string | undefined> {
  // Paths are not compared, because a takedown may have hidden some.
  const hashes = Object.values(corpus).sort();
  if (hashes.length === 0) return undefined;
  // The commit that completed the release changed a line of the lock that has one of its hashes.
  const pattern = hashes.length > 100 ? '' : `-G${hashes.join('|')}`;
  const args = ['log', '--format=%H', '--no-patch', '--diff-merges=first-parent', ...(pattern ? [pattern] : [])];
  const { stdout } = await tryGit([...args, '--', checkout.prefix + LOCK_FILE], { cwd: checkout.top });
  for (const commit of stdout.toString().match(/^[\da-f]{40,}$/gm) ?? []) {
    const lock = await readLock(await gitCommit(checkout, commit));
    if (isDeepStrictEqual(Object.values(lock?.corpus ?? {}).sort(), hashes)) return commit;
  }
  return undefined;
}
