import { Argument, InvalidArgumentError, Option } from 'commander';
import { languageNames } from '../../benchmark/languages/table.ts';
import type { MineOptions } from '../../benchmark/mine/mine.ts';
import { defineCommand } from '../command.ts';
import { positive, RUNNER_FLAGS } from '../runner-flags.ts';

function date(text: string): string {
  // The config's own check of a day would load zod at the start of every command.
  if (new Date(text).toJSON() === `${text}T00:00:00.000Z`) return text;
  throw new InvalidArgumentError('It must be a date, written as 2026-08-19');
}

export const mineCommand = defineCommand<MineOptions>({
  name: 'mine',
  group: 'other',
  isForBenchmarks: true,
  description: `find ${languageNames()} projects' fixes whose tests flip, add them to the corpus, and build`,
  argument: new Argument('[project...]', 'OWNER/NAME or a URL; by default, `mine.projects`'),
  flags: [
    new Option('--since <date>', 'take only the commits from this day on').argParser(date),
    new Option('--limit <n>', 'stop after this many new records, shared evenly between the projects').argParser(
      positive,
    ),
    new Option('--dry-run', 'count the commits to try; run no test and write nothing'),
    new Option('--tickets <file>', "make a record of each ticket in a tracker's export, in place of running tests"),
    new Option('--tested', "with --tickets: run tests as usual, and put the tickets' text in the statements"),
    ...RUNNER_FLAGS,
  ],
  examples: [
    'datasheet mine mahmoud/boltons --since 2024-01-01',
    'datasheet mine apache/commons-cli --tickets jira.csv',
  ],
  access: ({ dryRun }) => (dryRun ? 'reads' : 'locks-itself'),
  async run(options, projects) {
    return (await import('../run-mine.ts')).runMine(projects, options);
  },
});
