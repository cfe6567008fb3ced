import { type GitOptions, gitErrorLine, tryGit } from '../git/git.ts';
import { type GitObject, readObjects } from '../git/objects.ts';
import { CatFile } from './cat-file.ts';
import { MissingObject, NEVER_FETCH, UPSTREAM_ENV, UpstreamError } from './repository.ts';

/** Matches the ways in which git says that a repository lacks an object. */
const LACKS_OBJECT =
  /^(?:fatal|error): (?:(?:unable to|could not) (?:read|parse|fetch)|bad (?:tree )?object)[a-z (]*\b([\da-f]{40,64})\b/im;

/** How long `git cat-file` is kept running after a request, in case another follows. */
const IDLE_MS = 1000;

/** Runs git commands on one local repository, and never lets them fetch. */
export class GitFolder {
  readonly path: string;
  readonly #args: string[];
  readonly #env: GitOptions['env'];
  #running: { catFile: CatFile; idleTimer: NodeJS.Timeout } | undefined;

  constructor(path: string, env: GitOptions['env'] = {}) {
    this.path = path;
    this.#args = ['--git-dir', path, ...NEVER_FETCH, '-c', 'core.quotePath=false'];
    this.#env = { ...UPSTREAM_ENV, ...env };
  }

  /** Runs a command whose failure is an answer. */
  try(args: string[], options: GitOptions = {}): ReturnType<typeof tryGit> {
    return tryGit([...this.#args, ...args], { ...options, env: { ...this.#env, ...options.env } });
  }

  /** Runs a command that is expected to succeed, and returns its output. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    const { ok, stdout, stderr } = await this.try(args, options);
    if (!ok) throw unreadable(stderr);
    return stdout.toString();
  }

  /** Runs a command that is expected to succeed, and returns its output split at NUL bytes. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\0').filter(Boolean);
  }

  /** Reads objects with a git process that stays running between requests. Returns undefined if that git fails. */
  askRunningGit(names: readonly string[]): Promise<(GitObject | undefined)[] | undefined> {
    if (!this.#running?.catFile.isOpen) {
      const catFile = new CatFile('git', [...this.#args, 'cat-file', '--batch'], this.#env);
      const stop = (): void => {
        if (this.#running?.catFile === catFile) this.#running = undefined;
        void catFile.close();
      };
      this.#running = { catFile, idleTimer: setTimeout(stop, IDLE_MS).unref() };
    }
    this.#running.idleTimer.refresh();
    return this.#running.catFile.read(names);
  }

  /** Reads objects by name. One that the repository lacks is `undefined`. */
  async objects(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    return (await this.askRunningGit(names)) ?? this.#objectsFromNewGit(names);
  }

  /** A process for this request alone says why it fails. */
  async #objectsFromNewGit(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    try {
      return await readObjects(names, { env: this.#env }, this.#args);
    } catch (error) {
      // In a partial clone, git gives up on the whole list at an object that it may not fetch.
      if (!(error instanceof Error && error.message.includes('from promisor remote'))) throw error;
      if (names.length === 1) return [undefined];
      const middle = names.length >> 1;
      return [
        ...(await this.#objectsFromNewGit(names.slice(0, middle))),
        ...(await this.#objectsFromNewGit(names.slice(middle))),
      ];
    }
  }
}

/** Turns the output of a failed git command into an error. */
export function unreadable(stderr: string): UpstreamError {
  const [, id] = LACKS_OBJECT.exec(stderr) ?? [];
  if (id !== undefined) return new MissingObject(`the object ${id}`);
  return new UpstreamError('transient', `its history cannot be read: ${gitErrorLine(stderr)}`);
}
