import { type AddCommand, examples } from '../command.ts';
import { figureLines } from '../figure-lines.ts';
import { filterFlags } from '../filter-flags.ts';

export const addFigures: AddCommand = (program, act) => {
  const command = program
    .command('figures')
    .description('print every figure that a template can use')
    .addHelpText(
      'after',
      examples(
        'datasheet figures --json | jq .byLicense',
        'datasheet figures --since 2024-06-01',
        `datasheet figures --where 'verdict == "PASS" && !("large-change" in flags)'`,
      ),
    )
    .action(
      act(async (options) => {
        const figures = await (await import('../../datasheet/query/figures.ts')).figures(options);
        return { ok: true, json: figures, summary: figureLines(figures) };
      }),
    );
  for (const flag of filterFlags()) command.addOption(flag);
};
