import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { type Agent, type Dispatcher, interceptors } from 'undici';
import { indexAgent } from './agent.ts';
import type { ConnectionSettings, IndexAddress, Remedies } from './connection.ts';
import { IndexError } from './index-error.ts';
import { RequestFailure, statusFailure, transferFailure } from './request-failure.ts';
import type { Env } from './setting.ts';

const RETRIES = 3;
const RETRY_DELAY_MS = 500;
const MAX_RETRY_AFTER_SECONDS = 60;
const MAX_REDIRECTS = 10;

interface Reply {
  /** Where the redirects ended. */
  url: URL;
  isGzipped: boolean;
  body: AsyncIterable<Buffer>;
}

/** Requests the pages and files of an index, with redirects, credentials and retries. */
export class IndexClient {
  readonly #agent: Agent;
  readonly #delayMs: number;
  readonly #remedies: Remedies;

  /** `delayMs` is the wait before the first retry. Every other wait is in proportion to it. */
  constructor(settings: ConnectionSettings, env: Env, delayMs = RETRY_DELAY_MS) {
    this.#agent = indexAgent(settings, env);
    this.#delayMs = delayMs;
    this.#remedies = settings.remedies;
  }

  /**
   * Calls `read` with the reply, and again with a new reply if the transfer breaks off. undici's own retries would fail
   * there unless the server sends ranges.
   */
  get<Result>(
    index: IndexAddress,
    url: URL,
    headers: Record<string, string>,
    read: (reply: Reply) => Promise<Result>,
  ): Promise<Result> {
    return pRetry(async () => read(await this.#request(index, url, headers)), {
      retries: RETRIES,
      minTimeout: this.#delayMs,
      shouldRetry: async ({ error, retriesLeft }) => {
        if (!(error instanceof RequestFailure && error.isTransient) || this.#agent.destroyed || retriesLeft === 0)
          return false;
        const seconds = Math.min(error.retryAfterSeconds, MAX_RETRY_AFTER_SECONDS);
        if (seconds > 0) await sleep((seconds * 1000 * this.#delayMs) / RETRY_DELAY_MS);
        return true;
      },
    });
  }

  /** Ends every connection, and with it any request that is under way. */
  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #request(index: IndexAddress, start: URL, headers: Record<string, string>): Promise<Reply> {
    if (start.protocol === 'file:')
      return { url: start, isGzipped: false, body: chunksOf(start, () => createReadStream(start), this.#remedies) };
    let url = start;
    // Runs for each request of a chain of redirects, so that only the index's own origin gets its credentials.
    const withHeaders: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
      url = new URL(`${options.origin}${options.path}`);
      const authorization = url.origin === new URL(index.url).origin ? index.authorization : undefined;
      return dispatch(
        { ...options, headers: { ...headers, authorization, 'user-agent': 'corpus-datasheet' } },
        handler,
      );
    };
    const response = await this.#agent
      .compose(withHeaders, interceptors.redirect({ maxRedirections: MAX_REDIRECTS }))
      .request({ method: 'GET', origin: start.origin, path: start.pathname + start.search })
      .catch((error: unknown) => {
        throw error instanceof IndexError ? error : transferFailure(url, error, this.#remedies);
      });
    const { statusCode, headers: received, body } = response;
    // Without a listener, a reset before the body is read would end the process. The reader still gets the error.
    body.on('error', () => {});
    if (statusCode === 200)
      return {
        url,
        isGzipped: received['content-encoding'] === 'gzip',
        body: chunksOf(url, () => body, this.#remedies),
      };
    await body.dump();
    if (statusCode < 400 && received.location)
      throw new RequestFailure(`${start.host} redirected more than ${MAX_REDIRECTS} times`, this.#remedies.checkUrl);
    throw statusFailure(url, statusCode, received['retry-after'], this.#remedies);
  }
}

/** Marks the errors of a body as those of the transfer, so that they are told from errors in writing it to disk. */
async function* chunksOf(url: URL, open: () => AsyncIterable<Buffer>, remedies: Remedies): AsyncGenerator<Buffer> {
  try {
    yield* open();
  } catch (error) {
    throw transferFailure(url, error, remedies);
  }
}
