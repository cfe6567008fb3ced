import type { ScoreOptions } from '../../benchmark/score/score.ts';
import { type AddCommand, examples } from '../command.ts';
import { whereFlag } from '../filter-flags.ts';
import { scoreLines } from '../score-lines.ts';

export const addScore: AddCommand = (program, act) => {
  program
    .command('score')
    .description("print a system's rate of solved records, with its interval")
    .argument('<results>', "the solved ids, one to a line; a table of ids and outcomes; or SWE-bench's report")
    .option('--since <date>', "also score the records of this day or later, such as after the model's training")
    .addOption(whereFlag())
    .option('--by <role>', 'also score each project, language, license, date (by year) or split')
    .option('--outcome <column>', 'the column that says whether a record was solved, as in tests_passed or exit_code=0')
    .addHelpText(
      'after',
      examples('datasheet score solved.txt --since 2024-06-01', 'datasheet score report.json --by project'),
    )
    .action(
      act<ScoreOptions>(async (options, [file = '']) => {
        const score = await (await import('../../benchmark/score/score.ts')).score(file, options);
        const { rows, by, splits, withoutResult, findings } = score;
        const json = { rows, by, splits, withoutResult, findings };
        return { ok: !(options.strict && findings.length > 0), findings, json, summary: scoreLines(score) };
      }),
    );
};
