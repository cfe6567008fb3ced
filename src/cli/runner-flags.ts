import { InvalidArgumentError, Option } from 'commander';
import { LANGUAGES } from '../benchmark/languages/table.ts';
import { repeated } from './command.ts';

export function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 1 or more');
}

/** The flags of a command that runs other people's tests. */
export const RUNNER_FLAGS: Option[] = [
  ...LANGUAGES.map(({ flag }) => new Option(`--${flag.name} <command>`, flag.description).argParser(repeated)),
  new Option('--timeout <seconds>', 'the time limit for one run of tests').argParser(positive).default(120),
  new Option('--no-install', "build no environment of a commit's day"),
  new Option('--no-sandbox', "run other people's code with your own rights"),
];

export const KIND_FLAG = new Option(
  '--kind <kind>',
  "what an answer is: a fix, or tests of the fixed code; by default, that of the folder's tasks, or else fix",
).choices(['fix', 'tests']);
