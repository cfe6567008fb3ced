import { Argument, Option } from 'commander';
import { counted, headline, listed, printable, quoted } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import type { InitOptions, InitResult } from '../../datasheet/init/init.ts';
import type { Inspection } from '../../datasheet/init/inspect.ts';
import { defineCommand } from '../command.ts';
import { adoptionLines } from '../reporters/adoption.ts';

export const initCommand = defineCommand<InitOptions>({
  name: 'init',
  group: 'everyday',
  description: 'find the corpus, and write datasheet.yaml and answers.md',
  details: 'It overwrites neither.',
  argument: new Argument(
    '[files...]',
    'the corpus files, if `init` does not find them itself; with --adopt, also the pages',
  ),
  flags: [
    new Option(
      '--adopt',
      'make the numbers of a page and its translations follow the corpus: a .md argument, or DATASHEET.md',
    ),
  ],
  examples: ['datasheet init', 'datasheet init --adopt README.md', "datasheet init 'data/*.csv'"],
  access: 'writes',
  async run(options, files) {
    const { written, kept, found, adopted, alsoAdopted } = await (await import('../../datasheet/init/init.ts')).init(
      files,
      options,
    );
    const summary = [
      ...(found ? describe(found) : []),
      ...(written.length > 0 ? [`Wrote ${listed(written)}.`] : []),
      ...(kept.length > 0 ? [`Left ${listed(kept)} as ${kept.length === 1 ? 'it was' : 'they were'}.`] : []),
      ...(adopted ? adoptionLines([adopted, ...alsoAdopted]) : []),
      '',
      `Next: ${found?.unreadDates.length ? 'settle that in datasheet.yaml, then ' : ''}run \`datasheet\` to ${nextStep(adopted)}.`,
    ];
    const json = {
      written,
      kept,
      corpus: found?.corpus,
      roles: found && Object.fromEntries(found.roles),
      promises: found?.promises,
    };
    return {
      ok: true,
      summary: summary.map(printable),
      json: {
        ...json,
        adopted,
        alsoAdopted: adopted && alsoAdopted,
        doubts: found?.unreadDates.map(({ message }) => message),
      },
    };
  },
});

function nextStep(adopted: InitResult['adopted']): string {
  if (!adopted) return 'build DATASHEET.md, and answer the questions in answers.md';
  if (adopted.original) return 'build DATASHEET.md from answers.md';
  return `fill ${adopted.placed.length + adopted.tables.length > 0 ? 'the markers' : 'any markers that you add'} in ${adopted.file}`;
}

function describe(found: Inspection): string[] {
  const { corpus, figures, roles, settings, rejected, unreadDates, withoutUrl, refused, promises } = found;
  const files = typeof corpus === 'string' ? [corpus] : Object.values(corpus).flat();
  const columns = [...roles]
    .filter(([, names]) => names.length > 0)
    .map(([role, names]) => `${role} in ${names.join(typeof settings[role] === 'object' ? ' and ' : ' or ')}`);
  const breakdowns = Object.keys(found.custom).map((name) => `custom.${name}`);
  const kept = Object.keys(promises).filter((name) => promises[name as keyof typeof promises]);
  return [
    `Found ${headline(figures)} in ${listed(files, { limit: 4 })}.`,
    columns.length > 0 ? `Roles: ${columns.join(', ')}.` : 'No column was recognised as a role. Set any under `roles`.',
    ...rejected.map(({ role, column, reason }) => `${quoted(column)} was not taken for the ${role}. ${reason}`),
    ...(roles.has('commit') && withoutUrl.length > 0
      ? [
          `The licence texts are off, since no URL is known for ${counted(withoutUrl.length, 'project')}. datasheet.yaml says what to add.`,
        ]
      : []),
    ...(breakdowns.length > 0 ? [`Breakdowns: ${listed(breakdowns)}.`] : []),
    `Promises that it already keeps: ${listed(kept) || 'none'}.`,
    ...(refused.length > 0
      ? [
          `The allow-list refuses ${listed(refused, { limit: 8 })}. Widen \`licenses.allow\`, or run \`datasheet withhold\`.`,
        ]
      : []),
    ...unreadDates.map((error) => `${showPlace(error)}: ${error.message}`),
  ];
}
