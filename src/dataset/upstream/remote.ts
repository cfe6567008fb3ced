import { configArgs, tryGit } from '../git/git.ts';
import { fetchError, Throttled, UnclearRefusal } from './fetch-errors.ts';
import { isGithubUrl, type TokenSettings, tokenSettings } from './github-token.ts';
import { type FetchOutput, HTTP_TRACE_ENV, parseFetchOutput } from './http-trace.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';
import type { Retries } from './retries.ts';

interface FetchRequest {
  /** The local repository to fetch into. */
  gitDir: string;
  /** Refspecs or object ids. */
  wants: readonly string[];
  flags?: string[];
  /**
   * Whether the local repository already has commits. If so, git tells the server, which then sends only what is new.
   */
  hasHistory?: boolean;
}

export const NEVER_ASK = { GIT_ASKPASS: '', GCM_INTERACTIVE: 'never' };
const MAX_REDIRECTS = 5;

/** A repository on a server, with what one command has learnt about it. */
export class Remote {
  readonly retries: Retries;
  readonly #timeout: number;
  readonly #githubToken: string | undefined;
  #url: string;
  #redirects = 0;
  #hasListedRefs = false;
  /** The HTTP status with which GitHub turned down the user's token. Later fetches go without the token. */
  #tokenRefusal: number | undefined;

  /** `timeout` is how many seconds a transfer may make no progress before it counts as stalled. */
  constructor(url: string, timeout: number, retries: Retries, githubToken?: string) {
    this.#githubToken = githubToken?.trim();
    this.#url = url;
    this.#timeout = timeout;
    this.retries = retries;
  }

  /** Fetches, and returns git's messages. A network error or throttling is retried before it is thrown. */
  fetch(request: FetchRequest): Promise<string> {
    return this.retries.run(this.#url, () => this.#attempt(request));
  }

  async #attempt(request: FetchRequest): Promise<string> {
    const token = this.#tokenRefusal === undefined ? tokenSettings(this.#url, this.#githubToken) : undefined;
    const { ok, ...output } = await this.#runGit(request, token);
    this.#hasListedRefs ||= ok || output.hasListedRefs;
    if (ok) return output.messages;

    const error = fetchError(output, this.#hasListedRefs);
    const { status = 0, headers } = output;
    if (token && !this.#hasListedRefs && !(error instanceof Throttled) && status >= 300 && status < 500) {
      // GitHub redirects a renamed repository. Any other answer may be the token's fault, so try without it.
      const target = headers.get('location')?.replace(/\/info\/refs\?.*/, '') ?? '';
      if (isGithubUrl(target) && this.#redirects++ < MAX_REDIRECTS) this.#url = target;
      else this.#tokenRefusal = status;
      return this.#attempt(request);
    }
    if (error instanceof UnclearRefusal && this.#tokenRefusal === 404)
      throw new UpstreamError('unreachable', 'the repository is deleted, or private and closed to your token');
    if (this.#tokenRefusal === 401 && error instanceof Throttled)
      error.message += '; it also refused your token, which may have expired';
    throw error;
  }

  async #runGit(
    { gitDir, wants, flags = [], hasHistory }: FetchRequest,
    token?: TokenSettings,
  ): Promise<FetchOutput & { ok: boolean }> {
    const settings = {
      'remote.origin.url': this.#url,
      'http.lowSpeedLimit': 1,
      'http.lowSpeedTime': Math.ceil(this.#timeout),
      // Always keep the pack: git then reports progress, which is how a slow transfer is told from a stalled one.
      'fetch.unpackLimit': 1,
      'fetch.negotiationAlgorithm': hasHistory ? 'consecutive' : 'noop',
      'maintenance.auto': false,
      'gc.auto': 0,
    };
    const args = [
      ...['--git-dir', gitDir, ...configArgs(settings)],
      ...(token?.args ?? []),
      ...['fetch', '--progress', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'],
      ...[...flags, '--stdin', 'origin'],
    ];
    const { ok, stderr } = await tryGit(args, {
      input: `${wants.join('\n')}\n`,
      env: { ...UPSTREAM_ENV, ...NEVER_ASK, ...HTTP_TRACE_ENV, ...token?.env },
      stallSeconds: this.#timeout * 2,
    });
    return { ok, ...parseFetchOutput(token?.redact(stderr) ?? stderr) };
  }
}
