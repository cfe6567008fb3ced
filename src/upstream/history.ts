import { existsSync } from 'node:fs';
import { type GitOptions, gitErrorLine, tryGit } from '../source/git.ts';
import { batched, readObjects } from '../source/objects.ts';
import { CACHED_HEAD, cachedClonePath, updateCachedClone } from './cached-clones.ts';
import type { Remote } from './fetch.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';

export interface Commit {
  id: string;
  parents: string[];
  /** The author time and the committer time, in seconds since the epoch. */
  times: number[];
  message: string;
}

/** Reads a project's full git history from a local clone. */
export class History {
  readonly #args: string[];
  readonly #head: string;
  readonly #object: (name: string) => Promise<{ id: string; content: Buffer } | undefined>;

  constructor(gitDir: string, head = 'HEAD') {
    this.#args = ['--git-dir', gitDir, '-c', 'protocol.allow=never', '-c', 'core.quotePath=false'];
    this.#head = head;
    this.#object = batched((names) => readObjects(names, { env: UPSTREAM_ENV }, this.#args));
  }

  /** Opens the cached clone of a URL. With a `remote`, first creates the clone or fetches what is new. */
  static async cached(url: string, commits: string[], remote?: Remote): Promise<History> {
    const gitDir = cachedClonePath(url);
    const history = new History(gitDir, CACHED_HEAD);
    if (remote) await updateCachedClone(url, remote, commits);
    else if (!existsSync(gitDir) || !(await history.head()))
      throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
    return history;
  }

  /** The tip of the default branch. */
  head(): Promise<Commit | undefined> {
    return this.commit(this.#head);
  }

  async commit(name: string): Promise<Commit | undefined> {
    const object = await this.#object(`${name}^{commit}`);
    if (!object) return undefined;
    const [, header = '', message = ''] = /^(.*?)\n\n(.*)/s.exec(`${object.content}\n`) ?? [];
    const all = (pattern: RegExp): string[] => Array.from(header.matchAll(pattern), ([, value = '']) => value);
    return {
      id: object.id,
      parents: all(/^parent (\w+)$/gm),
      times: all(/^(?:author|committer) .* (\d+) \S+$/gm).map(Number),
      message: message.trim(),
    };
  }

  async file(commit: string, path: string): Promise<Buffer | undefined> {
    return path.includes('\n') ? undefined : (await this.#object(`${commit}:${path}`))?.content;
  }

  async files(commit: string): Promise<string[]> {
    return this.fields(['ls-tree', '-r', '-z', '--name-only', commit]);
  }

  /** Runs a git command in this repository, and returns its output split at NUL bytes. */
  async fields(args: string[], options: GitOptions = {}): Promise<string[]> {
    const { ok, stdout, stderr } = await tryGit([...this.#args, ...args], {
      ...options,
      env: { ...UPSTREAM_ENV, ...options.env },
    });
    if (!ok) throw new UpstreamError('transient', `its history cannot be read: ${gitErrorLine(stderr)}`);
    return stdout.toString().split('\0').filter(Boolean);
  }
}
