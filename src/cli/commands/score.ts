import { Argument, Option } from 'commander';
import type { ScoreOptions } from '../../benchmark/score/score.ts';
import { printable } from '../../dataset/text/phrases.ts';
import { defineCommand } from '../command.ts';
import { WHERE_FLAG } from '../filter-flags.ts';
import { notesOf } from '../score-text/notes.ts';
import { sentenceOf } from '../score-text/sentence.ts';
import { tablesOf } from '../score-text/tables.ts';

export const scoreCommand = defineCommand<ScoreOptions>({
  name: 'score',
  group: 'read',
  isForBenchmarks: true,
  description: "print a system's rate of solved records, with its interval",
  argument: new Argument(
    '<results...>',
    'the solved ids, one to a line; a table of ids and outcomes, paths or projects; or the report of grade or SWE-bench. Several files are repeats',
  ),
  flags: [
    new Option('--against <file...>', "compare with another system's results"),
    new Option('--since <date>', "also score the records of this day or later, such as after the model's training"),
    WHERE_FLAG,
    new Option('--by <role>', 'also score each project, language, license, date (by year) or split'),
    new Option(
      '--outcome <column>',
      'the column that says whether a record was solved, as in tests_passed or exit_code=0',
    ),
    new Option('--as-of <date>', 'for paths or projects: a ticket that had shipped by this day expects none'),
  ],
  examples: [
    'datasheet score solved.txt --since 2024-06-01',
    'datasheet score report.json --by project',
    'datasheet score run-*.json --against baseline.json',
  ],
  access: 'reads',
  async run(options, files) {
    const score = await (await import('../../benchmark/score/score.ts')).score(files, options);
    const { rows, by, splits, withoutResult, skipped, lists, findings } = score;
    const { repeats, against } = rows[0] ?? {};
    const asOf = lists && (lists.asOf ?? null);
    const json = { rows, repeats, against, asOf, by, splits, withoutResult, skipped, findings };
    const summary = [...tablesOf(score), ...notesOf(score), '', sentenceOf(score)].map(printable);
    return { ok: !(options.strict && findings.length > 0), findings, json, summary };
  },
});
