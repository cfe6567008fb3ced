import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { BASE_ENV } from '../git/git.ts';
import { type GitObject, parseObjects } from '../git/objects.ts';
import { NEVER_FETCH, UPSTREAM_ENV } from './repository.ts';

/**
 * Reads a repository's path, passes the lines after it to git until one is empty, and starts again. Paths and names
 * arrive only as input, so the shell never interprets them. If git fails, the shell ends, which closes its output.
 */
const SCRIPT = `
while IFS= read -r repository; do
  while IFS= read -r name && [ -n "$name" ]; do printf '%s\\n' "$name"; done |
    { git --git-dir "$repository" "$@" cat-file --batch || kill $$; }
done`;

/**
 * A shell that runs `git cat-file --batch` on one repository after another. Node copies its page tables to start a
 * process, which takes longer than git takes to read a licence. A shell is small, so it starts git almost for free.
 */
export class CatFileShell {
  readonly #child = execa('/bin/sh', ['-c', SCRIPT, 'sh', ...NEVER_FETCH], {
    env: { ...BASE_ENV, ...UPSTREAM_ENV },
    stderr: 'ignore',
    buffer: false,
    reject: false,
  });
  readonly #output: AsyncIterator<Buffer> = this.#child.stdout[Symbol.asyncIterator]();
  readonly #inTurn = pLimit(1);
  /** A name that no repository has. It ends each request, so git's answer to it ends each reply. */
  readonly #lastName = randomUUID();
  #gitDir: string | undefined;
  #isOpen = true;

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /**
   * Reads objects as `readObjects` does. Returns undefined if that cannot be done here, because git failed, the system
   * has no shell, or the path or a name does not fit on one line.
   */
  read(gitDir: string, names: readonly string[]): Promise<(GitObject | undefined)[] | undefined> {
    return this.#inTurn(async () => {
      if (!this.#isOpen || [gitDir, ...names].some((line) => line === '' || line.includes('\n'))) return undefined;
      const lines = [...this.#switchTo(gitDir), ...names, this.#lastName];
      this.#child.stdin.write(`${lines.join('\n')}\n`);
      const reply = await this.#reply().catch(() => undefined);
      if (reply) return parseObjects(reply, names);
      await this.close();
      return undefined;
    });
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    this.#child.stdin.end();
    await this.#child;
  }

  /** Returns the lines that end the running git and start another, unless it already reads this repository. */
  #switchTo(gitDir: string): string[] {
    const previous = this.#gitDir;
    this.#gitDir = gitDir;
    if (previous === gitDir) return [];
    return previous === undefined ? [gitDir] : ['', gitDir];
  }

  /** Collects git's answers to one request. Returns undefined if the shell ends first. */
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
