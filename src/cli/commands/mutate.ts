import { Option } from 'commander';
import type { Mutated, MutateOptions } from '../../benchmark/mutate/mutate.ts';
import { countMutants, hasWeakTests, isSurvivingPart } from '../../dataset/records/mutants.ts';
import { counted, withCommas } from '../../dataset/text/phrases.ts';
import { defineCommand, repeated } from '../command.ts';
import { editResult } from '../edit-result.ts';
import { positive, RUNNER_FLAGS } from '../runner-flags.ts';

export const mutateCommand = defineCommand<MutateOptions>({
  name: 'mutate',
  group: 'evidence',
  isForBenchmarks: true,
  description: "run each record's tests on mutants of its fix, and write mutants.jsonl",
  flags: [
    new Option('--per-record <n>', 'keep at most this many mutants of each record').argParser(positive).default(12),
    new Option('--id <id>', 'take this record, even if it has mutants; may be repeated').argParser(repeated),
    ...RUNNER_FLAGS,
  ],
  examples: ['datasheet mutate', 'datasheet mutate --id some-record --per-record 30'],
  access: 'locks-itself',
  async run(options) {
    const { results, rebuilt } = await (await import('../../benchmark/mutate/mutate.ts')).mutate(options);
    const lines = [...results.filter(({ wasFrozen }) => !wasFrozen).map(resultLine), ...totalLines(results)];
    const result = editResult(lines, rebuilt, {
      results: results.map(({ id, mutants, skipped }) => {
        const { killed, survived } = countMutants(mutants);
        return { id, mutants: mutants.length, killed, survived, weakTests: hasWeakTests(mutants), skipped };
      }),
    });
    return { ...result, ok: result.ok && !(options.strict && results.every(({ skipped }) => skipped)) };
  },
});

function resultLine({ id, mutants, untriedParts = 0, skipped }: Mutated): string {
  if (skipped) return `SKIP  ${id}: ${skipped}`;
  if (mutants.length === 0) return `NONE  ${id}: no mutant can be made of its fix`;
  const { run, killed } = countMutants(mutants);
  if (run === 0) return `NONE  ${id}: ${counted(mutants.length, 'mutant')} frozen, on which no test has a result`;
  const parts = mutants.filter(isSurvivingPart).length;
  const notes = [
    `${killed} of ${counted(run, 'mutant')} killed`,
    ...(parts > 0 ? [`${counted(parts, 'part')} of the fix can be undone unnoticed`] : []),
    ...(untriedParts > 0 ? [`${counted(untriedParts, 'part of the fix was', 'parts of the fix were')} not tried`] : []),
    ...(run < mutants.length ? [`${mutants.length - run} more had no result on this machine`] : []),
  ];
  return `${hasWeakTests(mutants) ? 'WEAK' : 'OK  '}  ${id}: ${notes.join('; ')}`;
}

function totalLines(results: Mutated[]): string[] {
  const count = (has: (result: Mutated) => unknown): number => results.filter(has).length;
  const [frozen, skipped] = [count(({ wasFrozen }) => wasFrozen), count(({ skipped }) => skipped)];
  const weak = count(({ mutants }) => hasWeakTests(mutants));
  const { run, killed } = countMutants(results.flatMap(({ mutants }) => mutants));
  return [
    ...(frozen > 0 ? [`${counted(frozen, 'record')} had mutants already. \`--id\` runs one again.`] : []),
    `Of ${counted(results.length, 'record')}: ${withCommas(weak)} flagged \`weak-tests\`, ${withCommas(skipped)} skipped. The tests killed ${withCommas(killed)} of ${counted(run, 'mutant')}.`,
    ...(killed < run ? ['`datasheet explain mutants.survived` shows the survivors.'] : []),
  ];
}
