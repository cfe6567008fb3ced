import { Option } from 'commander';
import { projectKey } from '../../dataset/records/project.ts';
import { distinct, groupBy, sortedBy } from '../../dataset/text/order.ts';
import { counted } from '../../dataset/text/phrases.ts';
import type { Move } from '../../datasheet/edit/find-moves.ts';
import type { WithholdOptions } from '../../datasheet/edit/withhold.ts';
import { defineCommand, repeated } from '../command.ts';
import { editResult, movesAsJson } from '../edit-result.ts';

const MAX_REASONS = 5;

export const withholdCommand = defineCommand<WithholdOptions>({
  name: 'withhold',
  group: 'correct',
  description: 'move records with a refused licence out of the corpus, to .withheld/',
  flags: [
    new Option('--dry-run', 'show the records and change nothing'),
    new Option('--project <name>', 'take this OWNER or OWNER/NAME instead; may be repeated').argParser(repeated),
    new Option('--restore', 'put withheld records back where they were'),
  ],
  examples: [
    'datasheet withhold --dry-run',
    'datasheet withhold --project some-owner/gone',
    'datasheet withhold --restore',
  ],
  access: ({ dryRun }) => (dryRun ? 'reads' : 'locks-itself'),
  async run(options) {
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
    return editResult(done, rebuilt, { [past.toLowerCase()]: movesAsJson(moves), unjudged });
  },
});

/** Formats moved records as a line for each project, with the reasons indented under it. */
function movesByProject(moves: Move[]): string[] {
  return sortedBy(
    groupBy(moves, ({ project = '' }) => projectKey(project)),
    ([key]) => key,
  ).flatMap(([, group]) => {
    const reasons = distinct(group.map(({ reason }) => reason));
    const rest = reasons.length > MAX_REASONS ? [`and ${counted(reasons.length - MAX_REASONS, 'more reason')}`] : [];
    return [
      `  ${group[0].project ?? '(no project)'}: ${counted(group.length, 'record')}`,
      ...[...reasons.slice(0, MAX_REASONS), ...rest].map((reason) => `    ${reason}`),
    ];
  });
}
