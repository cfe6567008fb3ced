import { type Command, InvalidArgumentError } from 'commander';
import { repeated } from './command.ts';

export function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 1 or more');
}

/** Adds the flags of a command that runs other people's tests. */
export function withRunnerFlags(command: Command): Command {
  return command
    .option('--python <command>', 'try only this interpreter; may be repeated', repeated)
    .option('--timeout <seconds>', 'the time limit for one run of tests', positive, 120)
    .option('--no-install', "build no environment of a commit's day")
    .option('--no-sandbox', "run other people's code with your own rights");
}
