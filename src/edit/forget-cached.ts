import { cacheFolder, clearCaches } from '../cache/folders.ts';
import { coveringEntry, targetKey } from '../licenses/removed.ts';
import { messageOf } from '../model/failure.ts';
import { counted } from '../model/phrases.ts';
import { deleteCachedClones } from '../upstream/cached-clones.ts';
import type { Move } from './find-moves.ts';

/**
 * Deletes what the user's cache holds of a taken-down project, including the clones that `audit` and `verify` made.
 * Returns a note for the user, if there is anything to tell. A failure must not block the takedown, so it is a note too.
 */
export function forgetCached(target: string, name: RegExp, moves: Move[]): string | undefined {
  clearCaches('tallies', 'stagedChecks', 'fetchedTexts', 'pythonProjects');
  const cited = new Set(moves.flatMap(({ url }) => (url ? targetKey(url) : [])));
  try {
    const deleted = deleteCachedClones(
      (url) => coveringEntry([target], { url }) !== undefined || cited.has(targetKey(url)) || url.search(name) !== -1,
    );
    return deleted > 0 ? `Deleted ${counted(deleted, 'clone')} from the cache.` : undefined;
  } catch (error) {
    return `A cached clone could not be deleted (${messageOf(error)}). Delete ${cacheFolder('clones')} yourself.`;
  }
}
