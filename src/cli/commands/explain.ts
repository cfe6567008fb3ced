import { counted, listed, printable } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { type AddCommand, examples } from '../command.ts';
import { figureLines } from '../figure-lines.ts';
import { filterFlags } from '../filter-flags.ts';

export const addExplain: AddCommand = (program, act) => {
  const command = program
    .command('explain')
    .description("print a figure's definition and the records behind it")
    .argument('<figure>', 'the name that a template would use, such as byLicense.MIT')
    .addHelpText(
      'after',
      examples('datasheet explain emails.records', "datasheet explain 'byLicense.[Apache-2.0]' --json"),
    )
    .action(
      act(async (options, [name = '']) => {
        const explanation = await (await import('../../datasheet/query/explain.ts')).explain(name, options);
        const { figure, value, definition, records } = explanation;
        const behind = records.map(({ id, fields, other, ...position }) => {
          const match = other && `= ${other.id ?? showPlace(other)} (same ${other.by})`;
          return `  ${[showPlace(position), id, fields && `in ${listed(fields)}`, match].filter(Boolean).join('  ')}`;
        });
        const lines = [
          '',
          definition,
          '',
          records.length > 0 ? `${counted(records.length, 'record')} behind it:` : 'No record is behind it.',
          ...behind,
        ];
        return { ok: true, json: explanation, summary: [...figureLines({ [figure]: value }), ...lines.map(printable)] };
      }),
    );
  for (const flag of filterFlags()) command.addOption(flag);
};
