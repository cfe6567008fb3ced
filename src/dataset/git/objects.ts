import DataLoader from 'dataloader';
import { type GitOptions, git } from './git.ts';

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** Reads many git objects with one process. An object that the repository lacks is `undefined`. */
export async function readObjects(
  names: readonly string[],
  options: GitOptions,
  gitArgs: string[] = [],
): Promise<(GitObject | undefined)[]> {
  const input = names.map((name) => `${name}\n`).join('');
  return parseObjects(await git([...gitArgs, 'cat-file', '--batch'], { ...options, input }), names);
}

/** Parses what `git cat-file --batch` printed for some names. */
export function parseObjects(output: Buffer, names: readonly string[]): (GitObject | undefined)[] {
  let offset = 0;
  return names.map(() => {
    const start = output.indexOf(10, offset) + 1;
    // The answer for a missing object repeats its name, which may have spaces.
    const [, id = '', type = '', size] = /^(\w+) (\w+) (\d+)$/.exec(output.toString('latin1', offset, start - 1)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : { id, type, content: output.subarray(start, offset - 1) };
  });
}

/** Reads the sizes of many git objects with one process. An object that the repository lacks has the size NaN. */
export async function objectSizes(ids: readonly string[], options: GitOptions): Promise<number[]> {
  const input = ids.map((id) => `${id}\n`).join('');
  return String(await git(['cat-file', '--batch-check=%(objectsize)'], { ...options, input }))
    .trimEnd()
    .split('\n')
    .map(Number);
}

/**
 * Turns a request for many keys into a function of one key. Calls made in the same tick share one request, and each
 * answer is cached. DataLoader's own cache is off: it would delay a cached answer until the next batch, and so split
 * that batch.
 */
export function batched<Answer>(
  request: (keys: readonly string[]) => Promise<readonly Answer[]>,
): (key: string) => Promise<Answer> {
  const loader = new DataLoader(request, { cache: false });
  const answers = new Map<string, Promise<Answer>>();
  return (key) => {
    const answer = answers.get(key) ?? loader.load(key);
    answers.set(key, answer);
    return answer;
  };
}
