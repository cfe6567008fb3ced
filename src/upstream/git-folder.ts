import { type GitOptions, gitErrorLine, tryGit } from '../source/git.ts';
import { type GitObject, readObjects } from '../source/objects.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';

/** Runs git commands on one local repository, and never lets them fetch. */
export class GitFolder {
  readonly path: string;
  readonly #args: string[];
  readonly #env: GitOptions['env'];

  constructor(path: string, env: GitOptions['env'] = {}) {
    this.path = path;
    this.#args = ['--git-dir', path, '-c', 'protocol.allow=never', '-c', 'core.quotePath=false'];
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

  objects(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    return readObjects(names, { env: this.#env }, this.#args);
  }
}

/** Turns the output of a failed git command into an error. */
export function unreadable(stderr: string): UpstreamError {
  return new UpstreamError('transient', `its history cannot be read: ${gitErrorLine(stderr)}`);
}
