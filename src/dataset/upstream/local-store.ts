import { batched, type GitObject, readObjects } from '../git/objects.ts';
import { quoted } from '../text/phrases.ts';
import type { CatFile } from './cat-file.ts';
import { NEVER_FETCH, type ObjectStore, UPSTREAM_ENV, UpstreamError } from './repository.ts';

/**
 * Reads objects from a local repository. An object that it lacks may still exist upstream, so the error is
 * `unreachable`, never `missing`. `label` names the repository in messages. Whatever `askRunningGit` cannot read is asked
 * of a new git process, which also gives the reason for a failure.
 */
export function localStore(gitDir: string, label: string, askRunningGit?: CatFile['read']): ObjectStore {
  const readDirectly = (names: readonly string[]): Promise<(GitObject | undefined)[]> =>
    readObjects(names, { env: UPSTREAM_ENV }, ['--git-dir', gitDir, ...NEVER_FETCH]).catch((error: Error) => {
      throw new UpstreamError('unreachable', `${label} cannot be read (${error.message})`);
    });
  const read = batched(async (names) => (await askRunningGit?.(names)) ?? readDirectly(names));
  const load = async (name: string, what: string): Promise<GitObject> => {
    const object = await read(name);
    if (!object) throw new UpstreamError('unreachable', `${label} lacks ${what}`);
    return object;
  };
  return {
    rootTree: (commit) =>
      load(`${commit}^{commit}^{tree}`, /^[\da-f]+$/.test(commit) ? 'the cited commit' : `the ref ${quoted(commit)}`),
    tree: (id) => load(id, 'a folder of the cited commit'),
    blob: (id) => load(id, 'a file of the cited commit'),
  };
}
