import { Argument, Option } from 'commander';
import { counted, listed } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import type { RemoveOptions, Takedown } from '../../datasheet/edit/remove.ts';
import { defineCommand } from '../command.ts';
import { editResult, movesAsJson } from '../edit-result.ts';

export const removeCommand = defineCommand<RemoveOptions>({
  name: 'remove',
  group: 'correct',
  description: 'take down an owner or a project, and keep its records out',
  argument: new Argument('<owner[/name]>', 'the owner or project to take down, in any letter case'),
  flags: [new Option('--public', 'write the name under `removed`; by default only its salted hash is written')],
  examples: ['datasheet remove some-owner', 'datasheet remove other/project --public'],
  access: 'locks-itself',
  async run(options, [target = '']) {
    const takedown = await (await import('../../datasheet/edit/remove.ts')).remove(target, options);
    const { moves, rebuilt, namedFiles } = takedown;
    const inPathOnly = namedFiles.filter((path) => !takedown.mentions.some(({ file }) => file === path));
    const mentions = [...takedown.mentions, ...inPathOnly.map((file) => ({ file }))];
    const done = [
      `${target} is under \`removed\` in datasheet.yaml${options.public ? '' : ', as a salted hash'}.`,
      whatMoved(takedown),
    ];
    return editResult(done, rebuilt, { withheld: movesAsJson(moves), mentions }, whatRemains(takedown, options));
  },
});

function whatMoved({ moves, records }: Takedown): string {
  if (records === undefined)
    return 'The takedown is not finished: the corpus could not be read. Run this again where it can be.';
  if (records === 0)
    return 'No record in the corpus is from it. If you did not expect that, check the spelling; to undo this, delete the last entry under `removed`.';
  return `Withheld ${moves.length < records ? `${moves.length} of ` : ''}its ${counted(records, 'record')}.`;
}

function whatRemains({ moves, mentions, namedFiles }: Takedown, options: RemoveOptions): string[] {
  const remains = [
    mentions.length > 0 &&
      `The name is still in ${listed(mentions.map(showPlace))}. Where it means what you took down, edit your own files, and rebuild, before you commit. In an erratum, write (removed) in its place.`,
    namedFiles.length > 0 &&
      `The name is in the path of ${listed(namedFiles)}. Delete or rename each, and rebuild, before you commit.`,
    moves.length > 0 && 'The local copy in .withheld/, which git ignores. Delete it if you must keep none.',
    "Earlier commits in git's history, and any copy that is already published.",
    !options.public &&
      'The hashes in datasheet.yaml and datasheet.decisions: whoever can guess the name can confirm it.',
  ];
  return ['', 'What remains:', ...remains.flatMap((line) => (line ? `  - ${line}` : []))];
}
