import { counted, listed, printable } from '../../model/phrases.ts';
import { showPlace } from '../../model/position.ts';
import { type AddCommand, examples } from '../command.ts';
import { figureLines } from '../outline.ts';

export const addExplain: AddCommand = (program, act) => {
  program
    .command('explain')
    .description("print a figure's definition and the records behind it")
    .argument('<figure>', 'the name that a template would use, such as byLicense.MIT')
    .addHelpText(
      'after',
      examples('datasheet explain emails.records', "datasheet explain 'byLicense.[Apache-2.0]' --json"),
    )
    .action(
      act(async (options, [name = '']) => {
        const explanation = await (await import('../../query/explain.ts')).explain(name, options);
        const { figure, value, definition, records } = explanation;
        const behind = records.map(
          (record) =>
            `  ${[showPlace(record), record.id, record.fields && `in ${listed(record.fields)}`].filter(Boolean).join('  ')}`,
        );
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
};
