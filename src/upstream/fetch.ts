import pRetry from 'p-retry';
import { gitErrorLine, tryGit } from '../source/git.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';

export interface Remote {
  url: string;
  /** How many seconds a transfer may make no progress before it counts as stalled. */
  timeout: number;
  /** The wait before the first retry. Each later one waits twice as long. */
  retryDelayMs?: number;
  /**
   * Whether the local repository already has commits. If so, git tells the server, which then sends only what is new.
   */
  hasHistory?: boolean;
}

const RETRIES = 3;
const RETRY_DELAY_MS = 500;
const NEVER_ASK = { GIT_ASKPASS: '', GCM_INTERACTIVE: 'never' };

/**
 * Fetches into a local repository, and returns git's standard error. A transient error is retried before it is thrown.
 */
export function fetchInto(gitDir: string, remote: Remote, flags: string[], wants: readonly string[]): Promise<string> {
  const settings = {
    'remote.origin.url': remote.url,
    'http.lowSpeedLimit': 1,
    'http.lowSpeedTime': Math.ceil(remote.timeout),
    // Always keep the pack: git then reports progress, which is how a slow transfer is told from a stalled one.
    'fetch.unpackLimit': 1,
    'fetch.negotiationAlgorithm': remote.hasHistory ? 'consecutive' : 'noop',
    'maintenance.auto': false,
    'gc.auto': 0,
  };
  const args = [
    ...['--git-dir', gitDir, ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`])],
    ...[
      'fetch',
      '--progress',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      ...flags,
      '--stdin',
      'origin',
    ],
  ];
  const options = {
    input: `${wants.join('\n')}\n`,
    env: { ...UPSTREAM_ENV, ...NEVER_ASK },
    stallSeconds: remote.timeout * 2,
  };

  return pRetry(
    async () => {
      const { ok, stderr } = await tryGit(args, options);
      if (!ok) throw classify(stderr);
      return stderr;
    },
    {
      retries: RETRIES,
      minTimeout: remote.retryDelayMs ?? RETRY_DELAY_MS,
      shouldRetry: ({ error }) => error instanceof UpstreamError && error.kind === 'transient',
    },
  );
}

/** The server does not have a requested object. The whole fetch failed, so no other object arrived either. */
export class UnknownObject extends UpstreamError {
  readonly id: string;

  constructor(id: string) {
    super('missing', 'the repository has no such commit or ref');
    this.id = id;
  }
}

/**
 * Turns git's error output into an `UpstreamError`. Anything not known to be permanent counts as transient, because a
 * network error must never cause a record to be withheld.
 */
function classify(stderr: string): UpstreamError {
  const unknown = /(?:not our ref|couldn't find remote ref) (\S+)/.exec(stderr)?.[1];
  if (unknown) return new UnknownObject(unknown);
  if (/^fatal: repository '.*' not found$|^(remote|ERROR): Repository not found/m.test(stderr)) {
    return new UpstreamError('missing', 'the repository was not found');
  }
  if (
    /unadvertised object|does not support (shallow|filter)|filtering capability not negotiated|filter .* not supported/.test(
      stderr,
    )
  ) {
    return new UpstreamError('unsupported', gitErrorLine(stderr));
  }
  if (
    /could not read (Username|Password)|Authentication failed|Permission denied \(|(error:|HTTP) 401\b/.test(stderr)
  ) {
    return new UpstreamError(
      'unreachable',
      'the server asks for a login, as it does for a private or deleted repository',
    );
  }
  const status = /(?:returned error:|HTTP) (403|410|451)\b/.exec(stderr)?.[1];
  if (status) return new UpstreamError('unreachable', `the server refuses with HTTP ${status}`);
  if (/does not appear to be a git repository|not valid: is this a git repository/.test(stderr)) {
    return new UpstreamError('unreachable', 'its URL is not that of a git repository');
  }
  return new UpstreamError('transient', gitErrorLine(stderr));
}
