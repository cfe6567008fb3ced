// What `grade --kind tests` prints about the bugs, the mutants and the code that suites reach.

import type { AnswerResult } from '../benchmark/grade/report.ts';
import type { Covered } from '../benchmark/grade/result.ts';
import { counted, listed, withCommas } from '../dataset/text/phrases.ts';
import { formatPercent } from '../datasheet/figures/format-numbers.ts';

export function suiteNotes(result: AnswerResult): string[] {
  const { mutants, killed = 0 } = result;
  const covered = coverageOf([result]);
  return [mutants ? `kills ${killed} of ${counted(mutants, 'mutant')}` : [], covered ? `covers ${covered}` : []].flat();
}

export function suiteTotals(results: AnswerResult[]): string[] {
  const graded = results.filter(({ grade }) => grade !== 'skipped');
  if (graded.length === 0) return [];
  const caught = graded.filter(({ grade }) => grade === 'resolved').length;
  const withMutants = graded.filter(({ mutants }) => mutants);
  const [killed, mutants] = [sum(graded.map(({ killed }) => killed)), sum(graded.map(({ mutants }) => mutants))];
  const measured = graded.filter(({ coverage }) => coverage);
  return [
    `Bugs caught: ${share(caught, graded.length)}.`,
    mutants > 0
      ? `Mutants killed: ${share(killed, mutants)}, in ${counted(withMutants.length, 'record')}.`
      : 'These records have no frozen mutants. `datasheet mutate` makes them.',
    measured.length > 0 ? `Covered: ${coverageOf(measured)}, by ${counted(measured.length, 'passing suite')}.` : [],
  ].flat();
}

/** Leaves out what the code has none of, as a function may have no branch. */
function coverageOf(results: AnswerResult[]): string {
  const parts = (['lines', 'branches'] as const).flatMap((unit) => {
    const [covered = 0, total = 0] = (['covered', 'total'] satisfies (keyof Covered)[]).map((count) =>
      sum(results.map(({ coverage }) => coverage?.[unit]?.[count])),
    );
    return total > 0 ? `${withCommas(covered)} of ${withCommas(total)} ${unit}` : [];
  });
  return listed(parts);
}

function share(part: number, whole: number): string {
  return `${withCommas(part)} of ${withCommas(whole)} (${formatPercent(part / whole, 1)})`;
}

function sum(numbers: (number | undefined)[]): number {
  return numbers.reduce((total: number, number) => total + (number ?? 0), 0);
}
