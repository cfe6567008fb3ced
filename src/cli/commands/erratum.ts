import { counted } from '../../dataset/text/phrases.ts';
import type { ErratumOptions } from '../../datasheet/edit/erratum.ts';
import { type AddCommand, examples } from '../command.ts';
import { editOutcome } from '../edit-result.ts';

export const addErratum: AddCommand = (program, act) => {
  program
    .command('erratum')
    .description('publish a correction for records that you changed or deleted')
    .argument('<text>', 'what was wrong, for the datasheet; a template')
    .option('--base <ref>', 'compare with this commit instead')
    .option('--date <day>', 'date it on this day, not today')
    .addHelpText('after', examples('datasheet erratum "Some specs held doctest output."'))
    .action(
      act<ErratumOptions>(async (options, [text = '']) => {
        const { records, rebuilt } = await (await import('../../datasheet/edit/erratum.ts')).erratum(text, options);
        const scope =
          records > 0
            ? `for ${counted(records, 'record')}`
            : 'as a known limitation: no committed record has changed without one';
        return editOutcome([`Added an erratum to errata.yaml, ${scope}.`], rebuilt, { records });
      }),
    );
};
