import { Argument } from 'commander';
import type { Mutant } from '../../dataset/records/evidence.ts';
import { counted, listed, printable } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { defineCommand } from '../command.ts';
import { figureLines } from '../figure-lines.ts';
import { FILTER_FLAGS } from '../filter-flags.ts';

export const explainCommand = defineCommand({
  name: 'explain',
  group: 'read',
  description: "print a figure's definition and the records behind it",
  details: 'The definition names its denominator.',
  argument: new Argument('<figure>', 'the name that a template would use, such as byLicense.MIT'),
  flags: FILTER_FLAGS,
  examples: ['datasheet explain emails.records', "datasheet explain 'byLicense.[Apache-2.0]' --json"],
  access: 'reads',
  async run(options, [name = '']) {
    const explanation = await (await import('../../datasheet/query/explain.ts')).explain(name, options);
    const { figure, value, definition, records } = explanation;
    const behind = records.flatMap(({ id, fields, other, survivors = [], ...position }) => {
      const match = other && `= ${other.id ?? showPlace(other)} (same ${other.by})`;
      const line = `  ${[showPlace(position), id, fields && `in ${listed(fields)}`, match].filter(Boolean).join('  ')}`;
      return [line, ...survivors.flatMap(survivorLines)];
    });
    const lines = [
      '',
      definition,
      '',
      records.length > 0 ? `${counted(records.length, 'record')} behind it:` : 'No record is behind it.',
      ...behind,
    ];
    return { ok: true, json: explanation, summary: [...figureLines({ [figure]: value }), ...lines.map(printable)] };
  },
});

function survivorLines({ kind, diff }: Pick<Mutant, 'kind' | 'diff'>): string[] {
  const title =
    kind === 'undone' ? 'a part of the fix undone' : `another ${kind === 'return' ? 'returned value' : kind}`;
  return [`Survivor, with ${title}:`, ...diff.replaceAll('\t', '    ').split(/\r?\n/)].map(
    (line) => line && `    ${line}`,
  );
}
