import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { defaultUrl, projectAt, withoutCredentials } from '../records/project.ts';
import { escapesFolder } from '../text/paths.ts';
import type { GitFolder } from './git-folder.ts';
import { findMirror } from './mirror.ts';
import type { Origin } from './origin.ts';
import { UpstreamError } from './repository.ts';

export interface Submodule {
  name: string;
  url: string;
}

/** Reads a tree's `.gitmodules`, by each submodule's path. */
export async function readSubmodules(git: GitFolder, tree: string): Promise<Map<string, Submodule>> {
  const { stdout } = await git.try(['config', '--no-includes', '--blob', `${tree}:.gitmodules`, '--list', '-z']);
  const settings = new Map(
    stdout
      .toString()
      .split('\0')
      .map((entry) => entry.split('\n', 2) as [string, string]),
  );
  return new Map(
    [...settings].flatMap(([key, path]) => {
      const name = /^submodule\.(.*)\.path$/.exec(key)?.[1];
      const url = settings.get(`submodule.${name}.url`);
      return name && path && url ? [[path.replace(/\/$/, ''), { name, url }]] : [];
    }),
  );
}

/** Works out a submodule's own address. One that starts with `./` or `../` is relative to its parent project's. */
export function originOf({ url }: Submodule, parent: Origin): Origin {
  if (/^\.\.?\//.test(url)) {
    const [, host = '', path = ''] =
      /^([a-z]+:\/\/[^/]*\/|[^/]*:)(.*)/.exec(parent.url ?? defaultUrl(parent.project) ?? '') ?? [];
    const project = posix.join(parent.project, url).replace(/(\.git)?\/?$/, '');
    return { ...parent, project, url: host ? withoutCredentials(host) + posix.join(path, url) : undefined };
  }
  const project = projectAt(url) ?? url;
  // Old projects name GitHub by `git://`, which it has turned off, or by SSH, which needs an account.
  const isGithub = /^(git:\/\/|(ssh:\/\/)?git@)github\.com[:/]/i.test(url);
  return { ...parent, project, url: isGithub ? defaultUrl(project) : withoutCredentials(url) };
}

/** Lists the clones on this machine that may have a submodule: its parent clone's own copy, and the mirror's. */
export function localClones({ name }: Submodule, parentGitDir: string, { project, mirror }: Origin): string[] {
  const own = escapesFolder(name) ? [] : [join(parentGitDir, 'modules', name)].filter(existsSync);
  // A commit's id vouches for its content, so any clone with the same owner and name may be asked.
  const names = [
    project,
    project
      .replace(/\.git$/, '')
      .split('/')
      .slice(-2)
      .join('/'),
  ];
  return own.concat(
    names.flatMap((each) => {
      try {
        return mirror && !escapesFolder(each) ? findMirror(mirror, each) : [];
      } catch (error) {
        if (error instanceof UpstreamError) return [];
        throw error;
      }
    }),
  );
}
