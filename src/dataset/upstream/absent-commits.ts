import { UnknownObject } from './fetch-errors.ts';
import { GitFolder } from './git-folder.ts';
import { isFullId, type ObjectFormat } from './object-format.ts';
import type { Remote } from './remote.ts';
import { isUnsupported } from './repository.ts';

/**
 * Fetches the cited commits that a full clone lacks. A pull request's commit may be on no branch, but the server may
 * still send it when asked for its full id. Returns the errors for the ids that the server does not know.
 */
export async function fetchAbsentCommits(
  gitDir: string,
  remote: Remote,
  commits: string[],
  format: ObjectFormat,
): Promise<Map<string, UnknownObject>> {
  const ids = commits.filter((commit) => isFullId(commit, format));
  const present = await new GitFolder(gitDir).objects(ids);
  const unknown = new Map<string, UnknownObject>();
  for (const id of ids.filter((_, index) => !present[index])) {
    await remote.fetch({ gitDir, wants: [`${id}:refs/upstream/${id}`], hasHistory: true }).catch((error) => {
      if (error instanceof UnknownObject) unknown.set(id, error);
      else if (!isUnsupported(error)) throw error;
    });
  }
  return unknown;
}
