import { posix } from 'node:path';
import type { ReportedTest } from '../run/environment.ts';
import { type Control, hasPassed, selectionOf } from '../verify/control.ts';
import { otherTestsOnFix } from '../verify/other-tests-on-fix.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import type { KillingTests } from './killing-tests.ts';
import type { MutantOutcome, MutantTree, RunMutant } from './outcome.ts';
import { mutantRunner } from './run-mutant.ts';

/**
 * Runs the tests that must keep passing on the fix, and returns a function that runs them on a mutant. They are the same
 * tests as for a graded answer. The files that are likeliest to kill a mutant have a run of their own, before the rest.
 */
export async function otherTestsRunner(
  trees: RecordTrees,
  control: Control,
  killers: KillingTests,
): Promise<RunMutant> {
  const { fix, passToPass } = trees;
  if (passToPass?.names.length === 0) return async () => ({ status: 'survived' });
  const { prepared } = control;
  const { tree: fixed, changed } = fix.reference;
  const { selection, withFix } = await otherTestsOnFix(trees, control);
  const reason = withFix.machineProblem ?? (withFix.isTemporary ? withFix.problem : undefined);
  if (reason) return async () => ({ status: 'machine-problem', reason });

  const required = new Set(control.required.map(({ id }) => id));
  const stems = changed.map((path) => posix.parse(path).name);
  const isLikely = ({ file }: ReportedTest): boolean =>
    trees.selection.files.includes(file) || stems.some((stem) => posix.basename(file).includes(stem));
  const passing = withFix.tests.filter(hasPassed);

  const runners = [passing.filter(isLikely), passing.filter((test) => !isLikely(test))].flatMap((group) => {
    const tests = group.filter(({ id }) => !required.has(id));
    const context = selectionOf(group, selection.files);
    killers.addOthers(tests, context);
    return tests.length > 0
      ? mutantRunner({ prepared, fixed, selection: context, tests, onFix: withFix, killers })
      : [];
  });
  return (mutant) => inTurn(mutant, runners);
}

/** Gives a mutant to one runner after another, until its outcome is settled. A later kill makes up for a lack of a result. */
export async function inTurn(mutant: MutantTree, runners: RunMutant[]): Promise<MutantOutcome> {
  let unsettled: MutantOutcome = { status: 'survived' };
  for (const run of runners) {
    const outcome = await run(mutant);
    if (outcome.status === 'no-result') unsettled = outcome;
    else if (outcome.status !== 'survived') return outcome;
  }
  return unsettled;
}
