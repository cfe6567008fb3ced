import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CatFileShell } from './cat-file-shell.ts';
import { localStore } from './local-store.ts';
import { type ObjectStore, UpstreamError } from './repository.ts';

/** A folder's path → the names in it. An owner's projects share a folder, which is then listed only once. */
type Listings = Map<string, string[]>;

/** Reads the clones under `--mirror`. Call `close` after the last job has ended. */
export class Mirror {
  readonly #folder: string;
  readonly #listings: Listings = new Map();
  readonly #idleShells: CatFileShell[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Runs a job on a project's clone. Jobs that run at the same time each have a shell, which a later job reuses. */
  async withProject<Result>(project: string, job: (store: ObjectStore) => Promise<Result>): Promise<Result> {
    const gitDir = findMirror(this.#folder, project, this.#listings);
    const shell = this.#idleShells.pop() ?? new CatFileShell();
    try {
      return await job(localStore(gitDir, 'the mirror', (names) => shell.readFrom(gitDir, names)));
    } finally {
      if (shell.isOpen) this.#idleShells.push(shell);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#idleShells.splice(0).map((shell) => shell.close()));
  }
}

/** Finds the git folder of a project's clone under `--mirror`: DIR/OWNER/NAME or DIR/OWNER/NAME.git, bare or not. */
export function findMirror(mirror: string, project: string, listings: Listings = new Map()): string {
  const withoutHost = /^[^/]+\.[^/]+\/(.+\/.+)/.exec(project)?.[1];
  for (const name of withoutHost ? [project, withoutHost] : [project]) {
    for (const path of [name, `${name}.git`]) {
      const folder = findFolder(mirror, path.split('/'), listings);
      const gitDir = folder && gitDirOf(folder);
      if (gitDir) return gitDir;
    }
  }
  throw new UpstreamError('unreachable', 'the mirror has no such repository');
}

/** Finds a nested folder, ignoring letter case, since records differ in how they capitalise a project's name. */
function findFolder(parent: string, [name, ...rest]: string[], listings: Listings): string | undefined {
  if (!statSync(parent, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  if (name === undefined) return parent;
  const exact = findFolder(join(parent, name), rest, listings);
  if (exact) return exact;
  const names = listings.get(parent) ?? readdirSync(parent);
  listings.set(parent, names);
  return names
    .filter((other) => other !== name && other.toLowerCase() === name.toLowerCase())
    .map((other) => findFolder(join(parent, other), rest, listings))
    .find(Boolean);
}

function gitDirOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (stats?.isFile()) return resolve(folder, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
  return [dotGit, folder].find((candidate) => existsSync(join(candidate, 'HEAD')));
}
