import { join } from 'node:path';
import { execaSync } from 'execa';

export interface Runner {
  cwd: string;
  command: string[];
  /** Not timed. */
  before?(): void;
}

export interface Measure {
  seconds: number;
  megabytes: number;
}

/** Runs commands by turns, so that a busy spell slows them all, after one round that fills the page cache. */
export function race<Runners extends Runner[]>(
  rounds: number,
  ...runners: Runners
): { [Each in keyof Runners]: Measure } {
  const results = Array.from({ length: rounds + 1 }, () => runners.map(measure)).slice(1);
  return runners.map((_, index) => {
    const own = results.map((round) => round[index] as Measure);
    const times = own.map(({ seconds }) => seconds).sort((a, b) => a - b);
    return { seconds: times[times.length >> 1], megabytes: Math.max(...own.map(({ megabytes }) => megabytes)) };
  }) as { [Each in keyof Runners]: Measure };
}

function measure({ cwd, command, before }: Runner): Measure {
  before?.();
  const { stdout, stderr } = execaSync('python3', [join(import.meta.dirname, 'measure.py'), ...command], { cwd });
  const { exit, ...result } = JSON.parse(stdout);
  if (exit !== 0) throw new Error(`${command.join(' ')} exited with ${exit}:\n${stderr}`);
  return result;
}
