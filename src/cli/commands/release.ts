import { figureName } from '../../dataset/records/figures.ts';
import { type AddCommand, examples } from '../command.ts';
import { editOutcome } from '../edit-result.ts';

export const addRelease: AddCommand = (program, act) => {
  program
    .command('release')
    .description("save today's figures and file hashes under a name")
    .argument('<name>', 'such as v1.0')
    .addHelpText('after', examples('datasheet release v1.0'))
    .action(
      act(async (options, [name = '']) => {
        const rebuilt = await (await import('../../datasheet/edit/release.ts')).release(name, options);
        return editOutcome(
          [`Kept today's figures in releases.json. Quote one as {{${figureName(['releases', name, 'records'])}}}.`],
          rebuilt,
          { release: name },
        );
      }),
    );
};
