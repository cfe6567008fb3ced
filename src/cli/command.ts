import type { Command } from 'commander';
import type { CommonOptions } from '../dataset/report/api.ts';
import type { CommandResult } from './result.ts';

/** The options that every command takes, with the folder and the progress line filled in. */
type SharedOptions = CommonOptions & { cwd: string };

/** Wraps a command's handler as a commander action. Handlers import their code lazily, to keep start-up quick. */
export type MakeAction = <Options>(
  job: (options: Options & SharedOptions, args: string[]) => Promise<CommandResult>,
) => (...args: unknown[]) => Promise<void>;

export type AddCommand = (program: Command, act: MakeAction) => void;

/** Formats example command lines for the end of a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\n${lines.length === 1 ? 'Example' : 'Examples'}:\n${lines.map((line) => `  $ ${line}`).join('\n')}`;
}

/** Collects an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
