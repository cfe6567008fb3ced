import { type AddCommand, examples } from '../command.ts';
import { figureLines } from '../outline.ts';

export const addFigures: AddCommand = (program, act) => {
  program
    .command('figures')
    .description('print every figure that a template can use')
    .addHelpText('after', examples('datasheet figures', 'datasheet figures --json | jq .byLicense'))
    .action(
      act(async (options) => {
        const figures = await (await import('../../query/figures.ts')).figures(options);
        return { ok: true, json: figures, summary: figureLines(figures) };
      }),
    );
};
