import { Argument, Option } from 'commander';
import { counted } from '../../dataset/text/phrases.ts';
import type { ErratumOptions } from '../../datasheet/edit/erratum.ts';
import { defineCommand } from '../command.ts';
import { editResult } from '../edit-result.ts';

export const erratumCommand = defineCommand<ErratumOptions>({
  name: 'erratum',
  group: 'correct',
  description: 'publish a correction for records that you changed or deleted',
  argument: new Argument('<text>', 'what was wrong, for the datasheet; a template'),
  flags: [
    new Option('--base <ref>', 'compare with this commit instead'),
    new Option('--date <day>', 'date it on this day, not today'),
  ],
  examples: ['datasheet erratum "Some specs held doctest output."'],
  access: 'locks-itself',
  async run(options, [text = '']) {
    const { records, rebuilt } = await (await import('../../datasheet/edit/erratum.ts')).erratum(text, options);
    const scope =
      records > 0
        ? `for ${counted(records, 'record')}`
        : 'as a known limitation: no committed record has changed without one';
    return editResult([`Added an erratum to errata.yaml, ${scope}.`], rebuilt, { records });
  },
});
