import type { Argument, Option } from 'commander';
import type { CommonOptions } from '../dataset/report/api.ts';
import type { CommandResult } from './result.ts';

/** The headings of `--help`, in order. */
export const HELP_GROUPS = {
  everyday: 'Commands:',
  read: 'Read the figures:',
  correct: 'Correct the corpus:',
  evidence: 'Check records against their repositories:',
  other: 'Other commands:',
};

/**
 * What a command does to the dataset, and so what is done before it runs.
 *
 * - `reads`: it is refused while an edit is half done.
 * - `writes`: it runs under the write lock.
 * - `locks-itself`: it takes the write lock when it is ready to write.
 * - `none`: it does not open the dataset.
 */
type CommandAccess = 'reads' | 'writes' | 'locks-itself' | 'none';

/** What every command is given beside its own flags: the global flags, and what `run` reads from the terminal. */
export interface SharedOptions extends CommonOptions {
  cwd: string;
  json?: boolean;
  env: Record<string, string | undefined>;
  onNote(note: string): void;
  /** Prints a part of the text report now. With `--json`, it goes to standard error. */
  onLines(lines: string[]): void;
  /** Sets the result to report if a signal, such as Ctrl-C's, ends the process while the command runs. */
  onInterrupt(result: () => CommandResult): void;
}

interface Help {
  name: string;
  /** One line for `--help`. */
  description: string;
  /** Sentences that the reference adds to the description. */
  details?: string;
  examples: string[];
}

/** A command that does a job. `Flags` is the type of its own flags' values. */
export interface Action<Flags = unknown> extends Help {
  argument?: Argument;
  flags?: Option[];
  access: CommandAccess | ((flags: Flags) => CommandAccess);
  /** Imports the code that does the job with `import()`, so that no other command loads it. */
  run(options: Flags & SharedOptions, args: string[]): Promise<CommandResult>;
}

export type CommandDefinition<Flags = unknown> = (Action<Flags> | (Help & { subcommands: Action[] })) & {
  group: keyof typeof HELP_GROUPS;
  /** Whether it runs when no command is named. */
  isDefault?: boolean;
  /** Whether it belongs to the benchmark half, which the reference lists last. */
  isForBenchmarks?: boolean;
};

/** Checks a definition against the type of its flags, and drops that type so that one table can hold every command. */
export function defineCommand<Flags>(definition: CommandDefinition<Flags>): CommandDefinition {
  return definition as CommandDefinition;
}

/** Collects an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
