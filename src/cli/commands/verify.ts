import { InvalidArgumentError } from 'commander';
import type { VerifyOptions } from '../../evidence/verify.ts';
import { counted } from '../../model/phrases.ts';
import { type AddCommand, examples, repeated } from '../command.ts';
import { editOutcome } from '../edits.ts';

function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 1 or more');
}

export const addVerify: AddCommand = (program, act) => {
  program
    .command('verify')
    .description("rerun each record's tests on its fix and its parent, in a sandbox")
    .option('--sample <n>', 'take this many records at random', positive)
    .option('--seed <seed>', 'choose the sample; the same seed takes the same records')
    .option('--id <id>', 'take this record; may be repeated', repeated)
    .option('--python <command>', 'try only this interpreter; may be repeated', repeated)
    .option('--timeout <seconds>', "the time limit for one run of a record's tests", positive, 120)
    .option('--record', 'keep the verdicts in verdicts.jsonl, for the datasheet')
    .option('--no-sandbox', "run other people's code with your own rights")
    .addHelpText('after', examples('datasheet verify --sample 20', 'datasheet verify --id some-record --json'))
    .action(
      act<VerifyOptions>(async (options) => {
        const { results, rebuilt } = await (await import('../../evidence/verify.ts')).verify(options);
        const count = (verdict: string): number => results.filter((result) => result.verdict === verdict).length;
        const lines = results.map(
          ({ id, verdict, reason, interpreter }) =>
            `${verdict}  ${id}${interpreter ? ` (${interpreter})` : ''}${verdict === 'PASS' ? '' : `: ${reason}`}`,
        );
        const total = `Of ${counted(results.length, 'record')}: ${count('PASS')} PASS, ${count('FAIL')} FAIL, ${count('SKIP')} SKIP.`;
        const details = {
          results: results.map(({ id, verdict, reason, interpreter }) => ({ id, verdict, reason, interpreter })),
        };
        const outcome = editOutcome([...lines, total], rebuilt, details);
        return {
          ...outcome,
          ok: outcome.ok && count('FAIL') === 0,
          json: outcome.findings?.length || outcome.failure ? undefined : details,
        };
      }),
    );
};
