import type { Terminal } from './terminal.ts';

/** git runs `pre-merge-commit` before it writes MERGE_HEAD, but names each merged commit in a variable, GITHEAD_<id>. */
export function commitsBeingMerged(env: Terminal['env']): string[] {
  return Object.keys(env).flatMap((name) => /^GITHEAD_([\da-f]{40,64})$/.exec(name)?.[1] ?? []);
}
