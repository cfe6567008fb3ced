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
  /** The author's and the committer's, in epoch seconds. */
  times: number[];
  message: string;
}

const CACHED_HEAD = 'refs/upstream/head';

/** A project's whole history, on this machine. */
export class History {
  readonly #args: string[];
  readonly #head: string;
  readonly #object: (name: string) => Promise<{ id: string; content: Buffer } | undefined>;

  constructor(gitDir: string, head = 'HEAD') {
    this.#args = ['--git-dir', gitDir, '-c', 'protocol.allow=never', '-c', 'core.quotePath=false'];
    this.#head = head;
    this.#object = batched((names) => readObjects(names, { env: UPSTREAM_ENV }, this.#args));
  }

  /** Brings the user's cached clone up to date, or with no remote takes it as it is. A rerun fetches only what is new. */
  static async cached(url: string, commits: string[], remote?: Remote): Promise<History> {
    const gitDir = join(cacheFolder('clones'), `${sha256(url).slice(0, 32)}.git`);
    if (!remote && !existsSync(gitDir))
      throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
    if (!remote) return new History(gitDir, CACHED_HEAD);
    mkdirSync(gitDir, { recursive: true });
    await git(['init', '--quiet', '--bare', '--template=', gitDir], { env: UPSTREAM_ENV });
    // What a killed fetch left would block this one.
    for (const name of readdirSync(gitDir, { recursive: true, encoding: 'utf8' }))
      if (name.endsWith('.lock')) rmSync(join(gitDir, name));
    const negotiating = { ...remote, hasHistory: true };
    await fetchInto(gitDir, negotiating, ['--prune'], [`+HEAD:${CACHED_HEAD}`, '+refs/heads/*:refs/heads/*']);

    // A commit of a pull request may be on no branch, and still be had by its id.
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

  /** The NUL-separated output of a git command. */
  async fields(args: string[], options: GitOptions = {}): Promise<string[]> {
    const { ok, stdout, stderr } = await tryGit([...this.#args, ...args], {
      ...options,
      env: { ...UPSTREAM_ENV, ...options.env },
    });
    if (!ok) throw new UpstreamError('transient', `its history cannot be read: ${gitErrorLine(stderr)}`);
    return stdout.toString().split('\0').filter(Boolean);
  }
}
