import { groupBy, sortedBy } from '../../../dataset/text/order.ts';
import type { Observation, TestOutcome } from '../../run/environment.ts';
import type { BeforeAndAfter, FailedCase, SourceReader } from '../../run/source-reader.ts';

/** A test that flips, with its outcome on the broken code in the first run and in the last. */
export interface Failure {
  id: string;
  file: string;
  first: TestOutcome;
  last: TestOutcome;
}

const MAX_EXAMPLES = 5;
const MAX_LENGTH = 6000;
const VARIES = '<differs from run to run>';

/** Writes one example for each failing test function, as far as there is room. Those that fail in a new way come first. */
export function examplesOf(
  reader: SourceReader,
  failures: Failure[],
  testFiles: Map<string, BeforeAndAfter<string>>,
): string[] {
  const byFunction = groupBy(failures, ({ id, file }) => `${file}\0${reader.namesOfTest(id).qualifiedName}`);
  const seen = new Set<string>();
  const examples = [...byFunction.values()].flatMap(([failure, ...others]) => {
    const file = failure && testFiles.get(failure.file);
    if (!file) return [];
    const shown = failedCase(failure);
    const code = reader.reproduction(file, [shown, ...others.map(failedCase)]);
    if (!code || seen.has(code)) return [];
    const isRepeat = shown.error !== null && seen.has(shown.error);
    seen.add(code).add(shown.error ?? '');
    return { code, isRepeat };
  });
  let room = MAX_LENGTH;
  const chosen: string[] = [];
  for (const { code } of sortedBy(examples, ({ isRepeat }) => String(isRepeat))) {
    if (code.length > room || chosen.length === MAX_EXAMPLES) continue;
    chosen.push(code);
    room -= code.length;
  }
  return chosen;
}

/** Keeps what two runs agree on, so that no time, random value or order of a hash table reaches a statement. */
function failedCase({ id, first, last }: Failure): FailedCase {
  const [one, other] = [observationOf(first), observationOf(last)];
  const steady = (value: string, again: string | null | undefined): string =>
    withoutAddresses(value) === withoutAddresses(again ?? '') ? value : VARIES;
  const steadyValues = (part: 'parameters' | 'variables'): Record<string, string> =>
    Object.fromEntries(Object.entries(one[part]).map(([name, value]) => [name, steady(value, other[part][name])]));
  return {
    id,
    why: steady(first.why, last.why) === VARIES ? '' : first.why,
    line: one.line,
    error: one.error && (steady(one.error, other.error) === VARIES ? one.error.replace(/:.*/s, '') : one.error),
    compared: one.compared.map((value, index) => steady(value, other.compared[index])),
    parameters: steadyValues('parameters'),
    variables: steadyValues('variables'),
  };
}

/** A test whose file cannot be loaded never runs, and has only the reason for that. */
function observationOf({ observed, why }: TestOutcome): Observation {
  return observed ?? { line: null, error: why, compared: [], parameters: {}, variables: {} };
}

/** The reader takes addresses and the run's own folders out of a value, so they do not make it vary. */
function withoutAddresses(value: string): string {
  return value.replace(/0x[\da-f]+|id='\d+'|\/[\w./-]+\//gi, '');
}
