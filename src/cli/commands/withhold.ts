import { counted } from '../../dataset/text/phrases.ts';
import type { WithholdOptions } from '../../datasheet/edit/withhold.ts';
import { type AddCommand, examples, repeated } from '../command.ts';
import { editOutcome, movesAsJson, movesByProject } from '../edit-result.ts';

export const addWithhold: AddCommand = (program, act) => {
  program
    .command('withhold')
    .description('move records with a refused licence out of the corpus, to .withheld/')
    .option('--dry-run', 'show the records and change nothing')
    .option('--project <name>', 'take this OWNER or OWNER/NAME instead; may be repeated', repeated)
    .option('--restore', 'put withheld records back where they were')
    .addHelpText(
      'after',
      examples(
        'datasheet withhold --dry-run',
        'datasheet withhold --project some-owner/gone',
        'datasheet withhold --restore',
      ),
    )
    .action(
      act<WithholdOptions>(async (options) => {
        const {
          moves: all,
          unjudged,
          rebuilt,
        } = await (await import('../../datasheet/edit/withhold.ts')).withhold(options);
        const moves = all.filter(({ isCopy }) => !isCopy);
        const [verb, past, where] = options.restore ? ['restore', 'Restored', 'from'] : ['withhold', 'Withheld', 'in'];
        const lead = `${options.dryRun ? `Would ${verb}` : past} ${counted(moves.length, 'record')} ${where} .withheld/:`;
        const done = moves.length > 0 ? [lead, ...movesByProject(moves)] : [`There is nothing to ${verb}.`];
        if (unjudged)
          done.push(
            `The texts for ${counted(unjudged, 'record')} could not be had, so more may be refused. \`datasheet build\` says why.`,
          );
        return editOutcome(done, rebuilt, { [past.toLowerCase()]: movesAsJson(moves), unjudged });
      }),
    );
};
