import { counted, listed } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { type AddCommand, examples } from '../command.ts';
import { editOutcome } from '../edit-result.ts';

export const addRedact: AddCommand = (program, act) => {
  program
    .command('redact')
    .description('replace one email address in the corpus with [redacted]')
    .argument('<address>', 'the address to replace, in any letter case')
    .addHelpText('after', examples('datasheet redact name@example.org'))
    .action(
      act(async (options, [address = '']) => {
        const { records, texts, mentions, rebuilt } = await (await import('../../datasheet/edit/redact.ts')).redact(
          address.trim(),
          options,
        );
        const done =
          records > 0
            ? `Redacted the address in ${counted(records, 'record')}, and added an erratum that does not name it.`
            : 'No published record has that address.';
        const stays =
          texts.length > 0
            ? ['It must stay in these licence texts, which travel unchanged:', ...texts.map((path) => `  ${path}`)]
            : [];
        return editOutcome([done], rebuilt, { records, texts, mentions }, [
          '',
          ...stays,
          ...(mentions.length > 0 ? [`It is still in ${listed(mentions.map(showPlace))}. Edit that by hand.`] : []),
          "Earlier commits in git's history keep what they had.",
        ]);
      }),
    );
};
