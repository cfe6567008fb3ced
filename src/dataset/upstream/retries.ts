import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { RefLocked, Throttled, UnclearRefusal } from './fetch-errors.ts';
import { HOW_TO_AUTHENTICATE } from './github-token.ts';
import { UpstreamError } from './repository.ts';

const RETRIES = 3;
const RETRY_DELAY_MS = 500;
const FIRST_PAUSE_SECONDS = 5;
/** A throttled fetch gives up once it has waited this long in all. */
const PATIENCE_SECONDS = 300;

export const THROTTLED_REMEDY = `Authenticate, or run the command again later. To authenticate, ${HOW_TO_AUTHENTICATE}.`;

interface Host {
  name: string;
  /** No fetch from the host starts before this time, on the clock of `performance.now`. */
  pausedUntil: number;
  successes: number;
  /** Set once the host has refused every fetch for as long as one waits. Later fetches fail with it at once. */
  lastingError?: Throttled;
}

/** Retries the fetches of one command. When a host throttles one of them, all fetches from that host pause. */
export class Retries {
  /** Tells the user why the command is waiting. */
  readonly notify: (notice: string) => void;
  readonly #delayMs: number;
  readonly #hosts = new Map<string, Host>();

  /** `delayMs` is the wait before the first retry after a network error. Every other wait is in proportion to it. */
  constructor(notify: (notice: string) => void, delayMs = RETRY_DELAY_MS) {
    this.notify = notify;
    this.#delayMs = delayMs;
  }

  /** Converts a wait to milliseconds, shortened in proportion to `delayMs`. */
  milliseconds(seconds: number): number {
    return (seconds * 1000 * this.#delayMs) / RETRY_DELAY_MS;
  }

  /** Calls `attempt` until it succeeds, fails for good, or has been retried enough. */
  async run<Result>(url: string, attempt: () => Promise<Result>): Promise<Result> {
    const host = this.#hostOf(url);
    let successesBefore: number | undefined;
    for (let [waited, pause] = [0, FIRST_PAUSE_SECONDS]; ; pause *= 2) {
      try {
        return await this.#retryNetworkErrors(host, attempt);
      } catch (error) {
        if (!(error instanceof Throttled) || error === host.lastingError) throw error;
        successesBefore ??= host.successes;
        if (waited >= PATIENCE_SECONDS) {
          const lasting = new Throttled(`${host.name} is throttling fetches: ${error.message}`);
          if (host.successes === successesBefore) host.lastingError = lasting;
          throw lasting;
        }
        const seconds = Math.min(Math.max(pause, error.retryAfterSeconds), PATIENCE_SECONDS);
        this.#pause(host, seconds, error.message);
        waited += seconds;
      }
    }
  }

  #retryNetworkErrors<Result>(host: Host, attempt: () => Promise<Result>): Promise<Result> {
    const afterPause = async (): Promise<Result> => {
      while (isPaused(host)) await sleep(host.pausedUntil - performance.now());
      if (host.lastingError) throw host.lastingError;
      const result = await attempt();
      host.successes++;
      return result;
    };
    return pRetry(afterPause, {
      retries: RETRIES,
      minTimeout: this.#delayMs,
      shouldRetry: ({ error }) => {
        // While the host throttles other fetches, that is the likely cause of this refusal too.
        if (error instanceof UnclearRefusal) return isPaused(host);
        return error instanceof UpstreamError && error.kind === 'transient' && !(error instanceof RefLocked);
      },
    });
  }

  #pause(host: Host, seconds: number, reason: string): void {
    if (!isPaused(host)) {
      const hint = host.pausedUntil === 0 ? ` To avoid the wait, ${HOW_TO_AUTHENTICATE}.` : '';
      this.notify(`${host.name} is throttling fetches (${reason}). Waiting ${seconds} s.${hint}`);
    }
    host.pausedUntil = Math.max(host.pausedUntil, performance.now() + this.milliseconds(seconds));
  }

  #hostOf(url: string): Host {
    const name = (/^(?:\w+:\/\/)?(?:[^/]*@)?([^/:]+(?::\d+(?=\/))?)/.exec(url)?.[1] ?? url).toLowerCase();
    const host = this.#hosts.get(name) ?? { name, pausedUntil: 0, successes: 0 };
    this.#hosts.set(name, host);
    return host;
  }
}

function isPaused({ pausedUntil }: Host): boolean {
  return performance.now() < pausedUntil;
}
