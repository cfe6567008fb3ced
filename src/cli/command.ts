import type { Command } from 'commander';
import type { CommonOptions } from '../report/api.ts';
import type { Outcome } from './outcome.ts';

/** The options that every command takes, with the folder and the progress line filled in. */
export type Shared = CommonOptions & { cwd: string };

/** Turns a job into a commander action. Jobs import their work when they run, to keep the start quick. */
export type Act = <Options>(
  job: (options: Options & Shared, args: string[]) => Promise<Outcome>,
) => (...args: unknown[]) => Promise<void>;

export type AddCommand = (program: Command, act: Act) => void;

export function examples(...lines: string[]): string {
  return `\n${lines.length === 1 ? 'Example' : 'Examples'}:\n${lines.map((line) => `  $ ${line}`).join('\n')}`;
}

/** Collects an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
