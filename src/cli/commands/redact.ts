import { Argument } from 'commander';
import { counted, listed } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { defineCommand } from '../command.ts';
import { editResult } from '../edit-result.ts';

export const redactCommand = defineCommand({
  name: 'redact',
  group: 'correct',
  description: 'replace one email address in the corpus with [redacted]',
  argument: new Argument('<address>', 'the address to replace, in any letter case'),
  examples: ['datasheet redact name@example.org'],
  access: 'locks-itself',
  async run(options, [address = '']) {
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
    return editResult([done], rebuilt, { records, texts, mentions }, [
      '',
      ...stays,
      ...(mentions.length > 0 ? [`It is still in ${listed(mentions.map(showPlace))}. Edit that by hand.`] : []),
      "Earlier commits in git's history keep what they had.",
    ]);
  },
});
