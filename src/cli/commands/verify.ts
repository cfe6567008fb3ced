import { Option } from 'commander';
import { describePackages } from '../../benchmark/run/environment.ts';
import type { Verified, VerifyOptions } from '../../benchmark/verify/verify.ts';
import { FLIP_REASON } from '../../dataset/records/evidence.ts';
import { counted } from '../../dataset/text/phrases.ts';
import { defineCommand, repeated } from '../command.ts';
import { editResult } from '../edit-result.ts';
import { positive, RUNNER_FLAGS } from '../runner-flags.ts';

export const verifyCommand = defineCommand<VerifyOptions>({
  name: 'verify',
  group: 'evidence',
  isForBenchmarks: true,
  description: "rerun each record's tests on its fix and its parent, in a sandbox",
  flags: [
    new Option('--sample <n>', 'take this many records at random').argParser(positive),
    new Option('--seed <seed>', 'choose the sample; the same seed takes the same records'),
    new Option('--id <id>', 'take this record; may be repeated').argParser(repeated),
    new Option('--record', 'keep the verdicts in verdicts.jsonl, for the datasheet'),
    ...RUNNER_FLAGS,
  ],
  examples: ['datasheet verify --sample 20', 'datasheet verify --id some-record --json'],
  access: ({ record }) => (record ? 'locks-itself' : 'reads'),
  async run(options) {
    const { results, rebuilt } = await (await import('../../benchmark/verify/verify.ts')).verify(options);
    const count = (verdict: string): number => results.filter((result) => result.verdict === verdict).length;
    const isEmpty = count('SKIP') === results.length;
    const lines = [
      ...results.map(resultLine),
      `Of ${counted(results.length, 'record')}: ${count('PASS')} PASS, ${count('FAIL')} FAIL, ${count('SKIP')} SKIP.`,
      ...(isEmpty ? [NOTHING_VERIFIED] : []),
    ];
    if (isEmpty && options.json) options.onNote(NOTHING_VERIFIED);
    const details = {
      results: results.map(({ project, digest, patchDigest, passToPassDigest, ...result }) => result),
    };
    const result = editResult(lines, rebuilt, details);
    return {
      ...result,
      ok: result.ok && count('FAIL') === 0 && !(isEmpty && options.strict),
      json: result.findings?.length || result.failure ? undefined : details,
    };
  },
});

const NOTHING_VERIFIED = 'Nothing was verified: no record could be run. Each SKIP says why.';

function resultLine({ id, verdict, reason, interpreter, ...packages }: Verified): string {
  const environment = interpreter ? ` (${interpreter}, ${describePackages(packages)})` : '';
  return `${verdict}  ${id}${environment}${reason === FLIP_REASON ? '' : `: ${reason}`}`;
}
