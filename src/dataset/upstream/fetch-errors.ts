import { gitErrorLine } from '../git/git.ts';
import { HOW_TO_AUTHENTICATE } from './github-token.ts';
import type { FetchOutput } from './http-trace.ts';
import { UpstreamError } from './repository.ts';

/** The server does not have a requested object. The whole fetch failed, so no other object arrived either. */
export class UnknownObject extends UpstreamError {
  readonly id: string;

  constructor(id: string) {
    super('missing', 'the repository has no such commit or ref');
    this.id = id;
  }
}

/** The host is limiting fetches. */
export class Throttled extends UpstreamError {
  /** How long the host asked to be left alone, or 0. */
  readonly retryAfterSeconds: number;

  constructor(reason: string, retryAfterSeconds = 0) {
    super('throttled', reason);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** The server refused the first request, in a way that fits both a repository that is gone and a throttled fetch. */
export class UnclearRefusal extends UpstreamError {
  constructor(refusal: string) {
    super(
      'unreachable',
      `${refusal}, which may mean either that the repository is private or deleted, or that the host is throttling fetches. To tell which, try again later, or ${HOW_TO_AUTHENTICATE}`,
    );
  }
}

/** One of the two repositories names its objects with SHA-1, and the other with SHA-256. */
export class OtherObjectFormat extends UpstreamError {
  constructor() {
    super('unreachable', 'the repository uses a hash function that git cannot fetch');
  }
}

/** A lock file in the local repository kept git from updating a ref. */
export class RefLocked extends UpstreamError {
  constructor() {
    super('transient', 'another command has locked its cached clone');
  }
}

export const LOCK_FAILURE = /Unable to create '.*\.lock': File exists/;
const UNSUPPORTED =
  /unadvertised object|does not support (shallow|filter)|filtering capability not negotiated|filter .* not supported/;
const ASKS_FOR_LOGIN = /could not read (Username|Password)|Authentication failed|Permission denied \(/;
/** Matches a line in which the server speaks of a limit. Other lines are skipped, since a URL may have such words. */
const LIMIT_LINE =
  /^(?:remote|ERROR|fatal: remote error): ((?:.* )?(?:rate[ -]limit|throttl(?:ed|ing)|too many|temporarily limit|abuse detection|(?:retry|try again) later).*)/im;

/**
 * Turns a failed fetch into an `UpstreamError`. Anything not known to be permanent counts as transient, because a
 * network error must never cause a record to be withheld. `isKnownToExist` says that the server has listed the
 * repository's refs during this command, so that no refusal can mean that it is gone.
 */
export function fetchError(output: FetchOutput, isKnownToExist: boolean): UpstreamError {
  const { messages, headers } = output;
  const unknown = /(?:not our ref|couldn't find remote ref) (\S+)/.exec(messages)?.[1];
  if (unknown) return new UnknownObject(unknown);
  if (/mismatched algorithms|does not support this repository's object format/.test(messages))
    return new OtherObjectFormat();
  if (LOCK_FAILURE.test(messages)) return new RefLocked();
  if (UNSUPPORTED.test(messages)) return new UpstreamError('unsupported', gitErrorLine(messages));

  const status = Number(/(?:returned error:|HTTP) (\d{3})\b/.exec(messages)?.[1] ?? output.status);
  const asksForLogin = status === 401 || ASKS_FOR_LOGIN.test(messages);
  const throttled = (reason: string): Throttled => new Throttled(reason.trim(), retryAfterSeconds(headers));
  const limitLine = LIMIT_LINE.exec(messages)?.[1];
  const hasLimitHeader = headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0';
  if (limitLine && status !== 404 && !(status >= 500)) return throttled(limitLine);
  if (status === 429 || (status > 400 && hasLimitHeader)) return throttled(`HTTP ${status}`);
  if (isKnownToExist && (asksForLogin || status === 403))
    return throttled(`${status === 403 ? 'HTTP 403' : 'it asks for a login'} after listing the refs`);

  // git prints the protocol's `ERR` line as "remote error". Those that start with "upload-pack" are git's own failures.
  const errLine = /^fatal: remote error: (?!upload-pack)\s*(.*)/m.exec(messages)?.[1];
  if (errLine && /not found|not exported|takedown|disabled/i.test(errLine))
    return new UpstreamError('unreachable', `the server refuses: ${errLine}`);
  if (errLine) return throttled(errLine);
  if (isKnownToExist) return new UpstreamError('transient', gitErrorLine(messages));

  if (/^fatal: repository '.*' not found$|^(remote|ERROR): Repository not found/m.test(messages))
    return new UpstreamError('missing', 'the repository was not found');
  if (asksForLogin) return new UnclearRefusal('the server asks for a login');
  if (/(returned error:|HTTP) 403\b/.test(messages)) return new UnclearRefusal('the server refuses with HTTP 403');
  if (status === 410 || status === 451)
    return new UpstreamError('unreachable', `the server refuses with HTTP ${status}`);
  if (/not valid: is this a git repository/.test(messages))
    return new UnclearRefusal("the server's answer is not that of a git repository");
  if (/does not appear to be a git repository/.test(messages))
    return new UpstreamError('unreachable', 'its URL is not that of a git repository');
  return new UpstreamError('transient', gitErrorLine(messages));
}

/** Reads `Retry-After`, which is a number of seconds or a date. */
function retryAfterSeconds(headers: FetchOutput['headers']): number {
  const value = headers.get('retry-after') ?? '0';
  return /^\d+$/.test(value) ? Number(value) : Math.ceil((Date.parse(value) - Date.now()) / 1000) || 0;
}
