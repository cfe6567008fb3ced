import pRetry from 'p-retry';
import { gitErrorLine, tryGit } from '../source/git.ts';
import { UPSTREAM_ENV, UpstreamError } from './repository.ts';

export interface Remote {
  url: string;
  /** Seconds of silence that make a stall. */
  timeout: number;
  /** The wait before the first retry. Each later one waits twice as long. */
  retryDelayMs?: number;
  /** The repository that is fetched into has earlier history, which the server should be told of. */
  hasHistory?: boolean;
}

const RETRIES = 3;
const RETRY_DELAY_MS = 500;
const NEVER_ASK = { GIT_ASKPASS: '', GCM_INTERACTIVE: 'never' };

/** Fetches into a scratch repository, and gives what git said. A passing fault is tried again first. */
export function fetchInto(gitDir: string, remote: Remote, flags: string[], wants: readonly string[]): Promise<string> {
  const settings = {
    'remote.origin.url': remote.url,
    'http.lowSpeedLimit': 1,
    'http.lowSpeedTime': Math.ceil(remote.timeout),
    // A kept pack reports its progress, which is how a slow transfer is told from a stalled one.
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

/** The server does not have this object. Nothing else of the batch arrived. */
export class UnknownObject extends UpstreamError {
  readonly id: string;

  constructor(id: string) {
    super('missing', 'the repository has no such commit or ref');
    this.id = id;
  }
}

/** Whatever is not known to be final counts as passing: a network fault must never withhold a record. */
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
