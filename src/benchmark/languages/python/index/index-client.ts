import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { Connections } from './connections.ts';
import { withoutCredentials } from './credentials.ts';
import { IndexError } from './index-error.ts';
import type { Index, IndexSettings } from './index-settings.ts';
import { CHECK_URL, RequestFailure, statusFailure, transferFailure } from './request-failure.ts';
import type { Env } from './setting.ts';

const RETRIES = 3;
const RETRY_DELAY_MS = 500;
const MAX_RETRY_AFTER_SECONDS = 60;
const MAX_REDIRECTS = 10;

export interface Reply {
  /** Where the redirects ended. */
  url: URL;
  isGzipped: boolean;
  body: AsyncIterable<Buffer>;
}

/** Requests the pages and files of an index, with redirects, credentials and retries. */
export class IndexClient {
  readonly #connections: Connections;
  readonly #delayMs: number;

  /** `delayMs` is the wait before the first retry. Every other wait is in proportion to it. */
  constructor(settings: IndexSettings, env: Env, delayMs = RETRY_DELAY_MS) {
    this.#connections = new Connections(settings, env);
    this.#delayMs = delayMs;
  }

  /** Calls `read` with the reply, and again with a new reply if the transfer breaks off. */
  get<Result>(
    index: Index,
    url: URL,
    headers: Record<string, string>,
    read: (reply: Reply) => Promise<Result>,
  ): Promise<Result> {
    return pRetry(async () => read(await this.#follow(index, url, headers)), {
      retries: RETRIES,
      minTimeout: this.#delayMs,
      shouldRetry: async ({ error, retriesLeft }) => {
        if (!(error instanceof RequestFailure && error.isTransient) || this.#connections.isClosed || retriesLeft === 0)
          return false;
        const seconds = Math.min(error.retryAfterSeconds, MAX_RETRY_AFTER_SECONDS);
        if (seconds > 0) await sleep((seconds * 1000 * this.#delayMs) / RETRY_DELAY_MS);
        return true;
      },
    });
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #follow(index: Index, start: URL, headers: Record<string, string>): Promise<Reply> {
    if (start.protocol === 'file:')
      return { url: start, isGzipped: false, body: chunksOf(start, () => createReadStream(start)) };
    const { origin } = new URL(index.url);
    let url = start;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const authorization = url.origin === origin ? index.authorization : undefined;
      const sent = { ...headers, authorization, 'user-agent': 'corpus-datasheet' };
      const {
        statusCode,
        headers: received,
        body,
      } = await this.#connections.get(url, sent).catch((error: unknown) => {
        throw error instanceof IndexError ? error : transferFailure(url, error);
      });
      if (statusCode === 200)
        return { url, isGzipped: received['content-encoding'] === 'gzip', body: chunksOf(url, () => body) };
      await body.dump();
      if (![301, 302, 303, 307, 308].includes(statusCode) || !received.location)
        throw statusFailure(url, statusCode, received['retry-after']);
      const next = URL.parse(String(received.location), url.href);
      if (!next || !/^https?:$/.test(next.protocol))
        throw new RequestFailure(`${url.host} redirected to an address that is not HTTP`, CHECK_URL);
      url = withoutCredentials(next);
    }
    throw new RequestFailure(`${start.host} redirected more than ${MAX_REDIRECTS} times`, CHECK_URL);
  }
}

/** Marks the errors of a body as those of the transfer, so that they are told from errors in writing it to disk. */
async function* chunksOf(url: URL, open: () => AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* open();
  } catch (error) {
    throw transferFailure(url, error);
  }
}
