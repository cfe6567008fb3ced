// A fork server is a program that starts once, in a sandbox, and then forks itself for one run after another. Each fork
// makes a sandbox of its own inside the server's. That program is the language's own, in `runner/`.
//
// Messages are lines of JSON on descriptor 4. The server says that it is ready. For each run it finds a folder `root`
// in its own folder, and gets the run's arguments. It passes the run's output on through descriptor 5, and replies when
// the run's last process has ended. If it cannot isolate a run, it says so, and ends.
//
// The server has loaded an environment's packages, so it is not trusted. Since it lives on while its folder is used from
// here, that is done through open descriptors, which no link can redirect.

import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fchmodSync, mkdtempSync, openSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import * as z from 'zod';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { moveBack } from './bubblewrap.ts';
import { type Exit, type Limits, LimitWatch } from './limited-process.ts';

const START_SECONDS = 60;
const MAX_MESSAGE_LENGTH = 1000;
const replySchema = z.union([
  z.object({ exitCode: z.number(), printed: z.number() }),
  z.object({ isRefused: z.literal(true) }),
]);

export class ForkServer {
  /** Settles when every process of the server has ended. */
  readonly closed: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #messages: Duplex;
  readonly #output: Duplex;
  /** The path of the server's writable folder, wherever that has been moved. */
  readonly #folder: string;

  /** `child` has pipes for its descriptors 1 to 5. `folder` is a descriptor of its writable folder. */
  constructor(child: ChildProcess, folder: number) {
    this.#child = child;
    [this.#messages, this.#output] = child.stdio.slice(4) as [Duplex, Duplex];
    this.#folder = pathOf(folder);
    this.#messages.on('error', () => this.kill());
    for (const stream of [child.stdout, child.stderr]) stream?.resume();
    child.on('exit', () => {
      child.stdio[3]?.destroy();
      for (const stream of [this.#messages, this.#output]) stream.resume();
    });
    this.closed = once(child, 'close');
  }

  get isAlive(): boolean {
    return !this.#child.killed && this.#child.exitCode === null && this.#child.signalCode === null;
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  /** Waits for the server to start, and returns whether it did. */
  async isReady(): Promise<boolean> {
    const timer = setTimeout(() => this.kill(), START_SECONDS * 1000);
    return (await this.#nextMessage().finally(() => clearTimeout(timer))) !== undefined;
  }

  /**
   * Runs a command in `folder`, as a fork. A run that passes a limit is killed with the server. Returns undefined if the
   * server could not start the run. The run's root is left beside `folder`.
   */
  async run(args: string[], folder: string, limits: Limits): Promise<Exit | undefined> {
    const root = mkdtempSync(join(dirname(folder), 'root-'));
    const descriptor = openSync(root, 'r');
    const [moved, given] = [join(pathOf(descriptor), basename(folder)), join(this.#folder, 'root')];
    renameSync(folder, moved);
    try {
      if (!this.#rename(root, given)) return undefined;
      const watch = new LimitWatch(this.#child, dirname(folder), limits);
      return await this.#request(args, watch).finally(() => watch.stop());
    } finally {
      if (!this.isAlive) await this.closed;
      fchmodSync(descriptor, 0o700);
      moveBack(moved, folder);
      closeSync(descriptor);
      this.#rename(given, root);
    }
  }

  /** A server that has spoilt its folder is killed. */
  #rename(from: string, to: string): boolean {
    try {
      renameSync(from, to);
      return true;
    } catch {
      this.kill();
      return false;
    }
  }

  async #request(args: string[], watch: LimitWatch): Promise<Exit | undefined> {
    this.#output.on('data', watch.addOutput).resume();
    this.#messages.write(`${JSON.stringify(args)}\n`);
    const reply = replySchema.safeParse(await this.#nextMessage()).data;
    if (!reply || 'isRefused' in reply) {
      this.kill();
      await this.closed;
      return reply ? undefined : watch.exit(null, 'SIGKILL');
    }
    // The reply may overtake the output.
    while (watch.printed < reply.printed && this.isAlive) await Promise.race([once(this.#output, 'data'), this.closed]);
    this.#output.off('data', watch.addOutput);
    return watch.exit(reply.exitCode, undefined);
  }

  /** Returns undefined if the server ends first. */
  #nextMessage(): Promise<unknown> {
    return new Promise((resolve) => {
      let text = '';
      const finish = (message?: unknown): void => {
        this.#messages.off('data', read).off('close', onClose);
        resolve(message);
      };
      const onClose = (): void => finish();
      const read = (chunk: Buffer): void => {
        text += chunk;
        if (text.endsWith('\n') || text.length > MAX_MESSAGE_LENGTH) finish(parseStored(text));
      };
      if (this.#messages.closed) finish();
      else this.#messages.on('data', read).on('close', onClose);
    });
  }
}

function pathOf(descriptor: number): string {
  return `/proc/self/fd/${descriptor}`;
}
