import { join } from 'node:path';
import { targetKey } from '../../dataset/config/removed.ts';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { cacheFolder, clearCaches, clearProjectBuilds, tryToDelete } from '../../dataset/storage/cache/folders.ts';
import { messageOf } from '../../dataset/text/failure.ts';
import { counted } from '../../dataset/text/phrases.ts';
import { deleteCachedClones } from '../../dataset/upstream/cached-clones.ts';
import type { Move } from './find-moves.ts';
import type { RemovedNames } from './removed-names.ts';

/**
 * Deletes what the user's cache and the stored grades hold of a taken-down project, including the clones that `audit` and `verify` made.
 * Returns a note for the user, if there is anything to tell. A failure must not block the takedown, so it is a note too.
 */
export function forgetCached(
  root: string,
  { isProject, findMention }: RemovedNames,
  moves: Move[],
): string | undefined {
  clearCaches('counts', 'stagedChecks', 'fetchedTexts');
  clearProjectBuilds();
  tryToDelete(join(root, PRIVATE_FOLDERS.grading));
  const cited = new Set(moves.flatMap(({ url }) => (url ? targetKey(url) : [])));
  try {
    const deleted = deleteCachedClones((url) => isProject(url) || cited.has(targetKey(url)) || findMention(url) !== -1);
    return deleted > 0 ? `Deleted ${counted(deleted, 'clone')} from the cache.` : undefined;
  } catch (error) {
    return `A cached clone could not be deleted (${messageOf(error)}). Delete ${cacheFolder('clones')} yourself.`;
  }
}
