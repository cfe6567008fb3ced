import { FLAGS, isFlagged } from '../../model/evidence.ts';
import { counted, withCommas } from '../../model/phrases.ts';
import { type AddCommand, examples } from '../command.ts';
import { editOutcome } from '../edits.ts';

export const addAudit: AddCommand = (program, act) => {
  program
    .command('audit')
    .description('compare each record with its repository, and write caveats.jsonl')
    .addHelpText('after', examples('datasheet audit', 'datasheet audit --mirror ../clones'))
    .action(
      act(async (options) => {
        const { caveats, rebuilt } = await (await import('../../evidence/audit.ts')).audit(options);
        const audited = caveats.length;
        const flagged = caveats.filter(isFlagged).length;
        const counts = FLAGS.map((flag) => [flag, caveats.filter(({ flags }) => flags.includes(flag)).length] as const);
        const done = [
          `Audited ${counted(audited, 'record')} into caveats.jsonl: ${withCommas(flagged)} flagged, ${withCommas(audited - flagged)} clean.`,
          ...counts.flatMap(([flag, count]) => (count > 0 ? `  ${flag.padEnd(18)} ${withCommas(count)}` : [])),
        ];
        return editOutcome(done, rebuilt, { audited, flagged, clean: audited - flagged });
      }),
    );
};
