import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { BASE_ENV, type GitOptions } from '../git/git.ts';
import { type GitObject, parseObjects } from '../git/objects.ts';

/** A running `git cat-file --batch`, which answers one request after another. */
export class CatFile {
  readonly #child;
  readonly #output: AsyncIterator<Buffer>;
  readonly #inTurn = pLimit(1);
  /** A name that no repository has. It ends each request, so git's answer to it ends each reply. */
  readonly #lastName = randomUUID();
  #isOpen = true;

  /** The program is git, or one that passes its input to git. */
  constructor(program: string, args: string[], env: GitOptions['env']) {
    this.#child = execa(program, args, {
      env: { ...BASE_ENV, ...env },
      stderr: 'ignore',
      buffer: false,
      reject: false,
    });
    this.#output = this.#child.stdout[Symbol.asyncIterator]();
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /**
   * Reads objects as `readObjects` does. Returns undefined if the program has failed, or could not be started. `preamble`
   * has lines to send first, to which there is no answer.
   */
  read(names: readonly string[], preamble: string[] = []): Promise<(GitObject | undefined)[] | undefined> {
    return this.#inTurn(async () => {
      if (!this.#isOpen) return undefined;
      this.#keepNodeRunning(true);
      this.#child.stdin.write(`${[...preamble, ...names, this.#lastName].join('\n')}\n`);
      const reply = await this.#reply().catch(() => undefined);
      if (!reply) await this.#end();
      this.#keepNodeRunning(false);
      return reply && parseObjects(reply, names);
    });
  }

  /** Ends the program, after the requests that have been made. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#end());
  }

  async #end(): Promise<void> {
    this.#isOpen = false;
    this.#keepNodeRunning(true);
    this.#child.stdin.end();
    await this.#child;
  }

  /** An idle git must not hold up the command's exit. It ends by itself when its input closes. */
  #keepNodeRunning(isBusy: boolean): void {
    const child = this.#child;
    // The streams of a program that could not be started are no sockets.
    for (const handle of [child, child.stdin, child.stdout] as Partial<Pick<Socket, 'ref' | 'unref'>>[])
      handle[isBusy ? 'ref' : 'unref']?.();
  }

  /** Collects git's answers to one request. Returns undefined if the program ends first. */
  async #reply(): Promise<Buffer | undefined> {
    const ending = `${this.#lastName} missing\n`;
    const chunks: Buffer[] = [];
    for (let tail = ''; tail !== ending; ) {
      const { done, value } = await this.#output.next();
      if (done) return undefined;
      chunks.push(value);
      tail = (tail + value.subarray(-ending.length).toString('latin1')).slice(-ending.length);
    }
    return Buffer.concat(chunks);
  }
}
