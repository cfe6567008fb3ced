import picocolors from 'picocolors';
import type { TestCluster } from '../benchmark/run/cluster.ts';
import type { InternalOptions } from '../dataset/open.ts';

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
}

/** The working folder, environment and streams of a command. They are passed in so that tests can replace them. */
export interface Terminal extends InternalOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  stdout: Stream;
  stderr: Stream;
  /** Set under the Spark driver. */
  testCluster?: TestCluster;
}

export function colorsFor(stream: Stream, { NO_COLOR, FORCE_COLOR, TERM }: Terminal['env']): Colors {
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb';
  return picocolors.createColors(isWanted && !NO_COLOR);
}

export function githubTokenIn(env: Terminal['env']): string | undefined {
  return env.GH_TOKEN || env.GITHUB_TOKEN;
}

/** git runs `pre-merge-commit` before it writes MERGE_HEAD, but names each merged commit in a variable, GITHEAD_<id>. */
export function commitsBeingMerged(env: Terminal['env']): string[] {
  return Object.keys(env).flatMap((name) => /^GITHEAD_([\da-f]{40,64})$/.exec(name)?.[1] ?? []);
}

export function writeLines(stream: Stream, lines: readonly string[]): void {
  if (lines.length > 0) stream.write(`${lines.join('\n')}\n`);
}
