import { Argument } from 'commander';
import { figureName } from '../../dataset/records/figures.ts';
import { defineCommand } from '../command.ts';
import { editResult } from '../edit-result.ts';

export const releaseCommand = defineCommand({
  name: 'release',
  group: 'other',
  description: "save today's figures and file hashes under a name",
  argument: new Argument('<name>', 'such as v1.0'),
  examples: ['datasheet release v1.0'],
  access: 'locks-itself',
  async run(options, [name = '']) {
    const rebuilt = await (await import('../../datasheet/edit/release.ts')).release(name, options);
    return editResult(
      [`Kept today's figures in releases.json. Quote one as {{${figureName(['releases', name, 'records'])}}}.`],
      rebuilt,
      { release: name },
    );
  },
});
