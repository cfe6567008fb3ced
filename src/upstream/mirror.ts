import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { localStore } from './local-store.ts';
import { type ObjectStore, UpstreamError } from './repository.ts';

export function openMirror(mirror: string, project: string): ObjectStore {
  return localStore(findMirror(mirror, project), 'the mirror');
}

/** Finds the git folder of a project's clone under `--mirror`: DIR/OWNER/NAME or DIR/OWNER/NAME.git, bare or not. */
export function findMirror(mirror: string, project: string): string {
  const withoutHost = /^[^/]+\.[^/]+\/(.+\/.+)/.exec(project)?.[1];
  for (const name of withoutHost ? [project, withoutHost] : [project]) {
    for (const path of [name, `${name}.git`]) {
      const folder = findFolder(mirror, path.split('/'));
      const gitDir = folder && gitDirOf(folder);
      if (gitDir) return gitDir;
    }
  }
  throw new UpstreamError('unreachable', 'the mirror has no such repository');
}

/** Finds a nested folder, ignoring letter case, since records differ in how they capitalise a project's name. */
function findFolder(parent: string, [name, ...rest]: string[]): string | undefined {
  if (!statSync(parent, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  if (name === undefined) return parent;
  const exact = findFolder(join(parent, name), rest);
  if (exact) return exact;
  return readdirSync(parent)
    .filter((other) => other !== name && other.toLowerCase() === name.toLowerCase())
    .map((other) => findFolder(join(parent, other), rest))
    .find(Boolean);
}

function gitDirOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (stats?.isFile()) return resolve(folder, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
  return [dotGit, folder].find((candidate) => existsSync(join(candidate, 'HEAD')));
}
