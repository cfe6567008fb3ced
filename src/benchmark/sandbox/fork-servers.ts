import { availableParallelism } from 'node:os';
import type { ForkServer } from './fork-server.ts';
import type { Exit } from './limited-process.ts';

/** Each seed has its own servers: three for a flip, and seven in a search for flaky tests. A few records are under way for each core. */
const MAX_IDLE = 7 + 3 * (availableParallelism() + 1);

/** Starts a server and calls `use` with it. Cleans up, and settles, after the server has closed. */
export type StartServer = (use: (server: ForkServer) => void) => Promise<unknown>;

/** Keeps fork servers between runs. A server has one run at a time, so there may be several with the same key. */
export class ForkServers {
  /** The longest unused comes first. */
  readonly #idle: { key: string; server: ForkServer }[] = [];
  readonly #lifetimes = new Set<Promise<unknown>>();
  readonly #failedKeys = new Set<string>();
  #isClosed = false;

  /** Returns undefined if a server with this key fails, now or earlier. The command must then be run the plain way. */
  async run(
    key: string,
    start: StartServer,
    run: (server: ForkServer) => Promise<Exit | undefined>,
  ): Promise<Exit | undefined> {
    if (this.#failedKeys.has(key)) return undefined;
    const at = this.#idle.findLastIndex((idle) => idle.key === key && idle.server.isAlive);
    const server = at === -1 ? await this.#start(start) : this.#idle.splice(at, 1)[0]?.server;
    let exit: Exit | undefined;
    try {
      exit = server && (await run(server));
    } finally {
      if (exit && server?.isAlive && !this.#isClosed) this.#idle.push({ key, server });
      else server?.kill();
    }
    if (!exit) this.#failedKeys.add(key);
    if (this.#idle.length > MAX_IDLE) this.#idle.shift()?.server.kill();
    return exit;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const { server } of this.#idle.splice(0)) server.kill();
    await Promise.all(this.#lifetimes);
  }

  async #start(start: StartServer): Promise<ForkServer | undefined> {
    const server = await new Promise<ForkServer>((resolve, reject) => {
      const lifetime: Promise<unknown> = start(resolve)
        .catch(reject)
        .finally(() => this.#lifetimes.delete(lifetime));
      this.#lifetimes.add(lifetime);
    });
    if (await server.isReady()) return server;
    server.kill();
    return undefined;
  }
}
