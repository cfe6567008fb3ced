import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../cache/folders.ts';
import { sha256 } from '../model/digest.ts';
import { type GitOptions, git, gitErrorLine, tryGit } from '../source/git.ts';
import { batched, readObjects } from '../source/objects.ts';
import { fetchInto, type Remote, UnknownObject } from './fetch.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';

export interface Commit {
  id: string;
  parents: string[];
  /** The author time and the committer time, in seconds since the epoch. */
  times: number[];
  message: string;
}

const CACHED_HEAD = 'refs/upstream/head';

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
    const gitDir = join(cacheFolder('clones'), `${sha256(url).slice(0, 32)}.git`);
    if (!remote) {
      if (!existsSync(gitDir)) throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
      return new History(gitDir, CACHED_HEAD);
    }
    mkdirSync(gitDir, { recursive: true });
    await git(['init', '--quiet', '--bare', '--template=', gitDir], { env: UPSTREAM_ENV });
    // Delete the lock files that a killed fetch left behind, since they would block this fetch.
    for (const name of readdirSync(gitDir, { recursive: true, encoding: 'utf8' }))
      if (name.endsWith('.lock')) rmSync(join(gitDir, name));
    const negotiating = { ...remote, hasHistory: true };
    await fetchInto(gitDir, negotiating, ['--prune'], [`+HEAD:${CACHED_HEAD}`, '+refs/heads/*:refs/heads/*']);

    // A pull request's commit may be on no branch, but the server may still send it when asked for its full id.
    const fetched = new History(gitDir);
    const known = await Promise.all(commits.map((id) => fetched.commit(id)));
    for (const id of commits.filter((each, index) => !known[index] && each.length >= 40)) {
      await fetchInto(gitDir, negotiating, [], [`${id}:refs/upstream/${id}`]).catch((error) => {
        if (!(error instanceof UnknownObject || (error instanceof UpstreamError && error.kind === 'unsupported')))
          throw error;
      });
    }
    return new History(gitDir, CACHED_HEAD);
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
