import type { GitObject } from '../git/objects.ts';
import { CatFile } from './cat-file.ts';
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
export class CatFileShell extends CatFile {
  #gitDir: string | undefined;

  constructor() {
    super('/bin/sh', ['-c', SCRIPT, 'sh', ...NEVER_FETCH], UPSTREAM_ENV);
  }

  /** Like `read`, but it also returns undefined if the path or a name does not fit on one line. */
  async readFrom(gitDir: string, names: readonly string[]): Promise<(GitObject | undefined)[] | undefined> {
    if ([gitDir, ...names].some((line) => line === '' || line.includes('\n'))) return undefined;
    return this.read(names, this.#switchTo(gitDir));
  }

  /** Returns the lines that end the running git and start another, unless it already reads this repository. */
  #switchTo(gitDir: string): string[] {
    const previous = this.#gitDir;
    this.#gitDir = gitDir;
    if (previous === gitDir) return [];
    return previous === undefined ? [gitDir] : ['', gitDir];
  }
}
