import type { Socket } from 'node:net';
import { execa } from 'execa';
import { BASE_ENV, type GitOptions } from '../git/git.ts';
import type { GitObject } from '../git/objects.ts';

type Answers = (GitObject | undefined)[];

interface Request {
  count: number;
  answers: Answers;
  resolve(answers: Answers | undefined): void;
}

/** The answer for a missing object repeats its name instead, which may have spaces. */
const HEADER = /^(\w+) (\w+) (\d+)$/;

/**
 * A running `git cat-file --batch`. A request is sent without waiting for the earlier ones, so git reads the next objects
 * while the caller works on the last.
 */
export class CatFile {
  readonly #child;
  readonly #ended: Promise<void>;
  readonly #requests: Request[] = [];
  /** The start of a header whose end has not arrived. */
  #header = '';
  /** The object that is arriving. `filled` also counts the line end that follows its content. */
  #arriving: { object: GitObject; filled: number } | undefined;
  #isOpen = true;

  /** The program is git, or one that passes its input to git. */
  constructor(program: string, args: string[], env: GitOptions['env']) {
    this.#child = execa(program, args, {
      env: { ...BASE_ENV, ...env },
      stderr: 'ignore',
      buffer: false,
      reject: false,
    });
    const { stdout, stdin } = this.#child;
    stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    // When git fails in a shell, the loop that fed it runs on until its input closes.
    stdout.on('close', () => stdin.end());
    this.#ended = this.#child.then(() => {
      this.#isOpen = false;
      for (const { resolve } of this.#requests.splice(0)) resolve(undefined);
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /**
   * Reads objects as `readObjects` does. Returns undefined if the program has failed, or could not be started. `preamble`
   * has lines to send first, to which there is no answer.
   */
  read(names: readonly string[], preamble: string[] = []): Promise<Answers | undefined> {
    const { stdin } = this.#child;
    if (!this.#isOpen || !stdin.writable) return Promise.resolve(undefined);
    // The requests of one tick are sent together, since each write wakes git.
    stdin.cork();
    process.nextTick(() => stdin.uncork());
    // A name with a line end would get two answers.
    const lines = [...preamble, ...names.map((name) => (name.includes('\n') ? '' : name))];
    stdin.write(lines.map((line) => `${line}\n`).join(''));
    if (names.length === 0) return Promise.resolve([]);
    if (this.#requests.length === 0) this.#keepNodeRunning(true);
    return new Promise((resolve) => this.#requests.push({ count: names.length, answers: [], resolve }));
  }

  /** Ends the program, after the requests that have been made. */
  close(): Promise<void> {
    this.#isOpen = false;
    this.#keepNodeRunning(true);
    this.#child.stdin.end();
    return this.#ended;
  }

  /** An idle git must not hold up the command's exit. It ends by itself when its input closes. */
  #keepNodeRunning(isBusy: boolean): void {
    const child = this.#child;
    // The streams of a program that could not be started are no sockets.
    for (const handle of [child, child.stdin, child.stdout] as Partial<Pick<Socket, 'ref' | 'unref'>>[])
      handle[isBusy ? 'ref' : 'unref']?.();
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; )
      at = this.#arriving ? this.#receiveContent(this.#arriving, chunk, at) : this.#receiveHeader(chunk, at);
  }

  /** Returns the offset of what is left of the chunk, as `#receiveContent` does. */
  #receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf(10, at);
    this.#header += chunk.toString('latin1', at, end === -1 ? undefined : end);
    if (end === -1) return chunk.length;
    const [, id = '', type = '', size] = HEADER.exec(this.#header) ?? [];
    this.#header = '';
    if (size === undefined) this.#answer(undefined);
    else this.#arriving = { object: { id, type, content: Buffer.allocUnsafe(Number(size)) }, filled: 0 };
    return end + 1;
  }

  #receiveContent(arriving: { object: GitObject; filled: number }, chunk: Buffer, at: number): number {
    const { object, filled } = arriving;
    const end = Math.min(chunk.length, at + object.content.length + 1 - filled);
    chunk.copy(object.content, filled, at, end);
    arriving.filled += end - at;
    if (arriving.filled > object.content.length) this.#answer(object);
    return end;
  }

  #answer(object: GitObject | undefined): void {
    this.#arriving = undefined;
    const [request] = this.#requests;
    if (!request || request.answers.push(object) < request.count) return;
    this.#requests.shift();
    request.resolve(request.answers);
    if (this.#requests.length === 0 && this.#isOpen) this.#keepNodeRunning(false);
  }
}
