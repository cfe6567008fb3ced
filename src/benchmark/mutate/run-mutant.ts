import type { Prepared, ReportedTest, TestReport, TestSelection } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { failuresIn, mutantCpuLimit } from '../verify/failures.ts';
import type { KillingTests } from './killing-tests.ts';
import type { MutantOutcome, MutantTree, RunMutant } from './outcome.ts';

/** Some tests, and how they went on the fixed code. */
export interface MutantTests {
  prepared: Prepared;
  /** The tree that has the fixed code and the tests. */
  fixed: string;
  selection: TestSelection;
  /** The tests of the selection that may kill a mutant. Each passed on `fixed`. */
  tests: ReportedTest[];
  /** A run there that included them, and that sets the mutants' time limits. */
  onFix: TestReport;
  killers: KillingTests;
}

/** A mutant is stopped after this many times as long as the fix took, and no sooner than `LEAST_SECONDS`. */
const TIME_FACTOR = 4;
const LEAST_SECONDS = 10;

/** Returns a function that runs the tests on one mutant. */
export function mutantRunner(given: MutantTests): RunMutant {
  const { selection, tests, killers } = given;

  async function judge(mutant: MutantTree, stopAt: string[]): Promise<MutantOutcome> {
    const asked = { ...selection, mustCompile: mutant.paths, stopAt };
    const quick = await runWithinLimit(given, mutant.tree, { ...asked, needsNoReasons: true });
    const report = quick.mayHideLack ? await runWithinLimit(given, mutant.tree, asked) : quick;
    if (report.machineProblem) return { status: 'machine-problem', reason: report.machineProblem };
    if (report.doesNotCompile) return { status: 'does-not-compile' };
    // A mutant runs only once, so a stop that the machine may have caused kills nothing.
    const mayBeMachine = report.isTemporary && !report.timedOut;
    const failed = failuresIn(report, tests).filter(
      (test) => (test.status === 'failed' || !mayBeMachine) && killers.mayCount(test),
    );
    if (failed.length > 0) return { status: 'failed', tests: failed };
    // The failure that stopped the run has turned out to be the machine's.
    if (report.stoppedEarly && stopAt.length > 0) return judge(mutant, []);
    const unfinished = tests.map(outcomesIn(report)).find(({ status }) => status === 'not-run');
    return unfinished ? { status: 'no-result', reason: unfinished.why } : { status: 'survived' };
  }

  return (mutant) => judge(mutant, killers.worthStoppingAt(tests));
}

/** A machine may have become busy since the fix was timed, so it is timed again before a mutant counts as endless. */
async function runWithinLimit(
  { prepared, fixed, selection, onFix }: MutantTests,
  mutant: string,
  tests: TestSelection,
): Promise<TestReport> {
  const limitFor = ({ seconds }: TestReport): number => Math.max(LEAST_SECONDS, TIME_FACTOR * seconds);
  const run = (timed: TestReport): Promise<TestReport> =>
    prepared.run(mutant, { ...tests, cpuLimit: mutantCpuLimit(timed) }, undefined, {
      seconds: limitFor(timed),
    });
  const report = await run(onFix);
  if (!report.timedOut) return report;
  const now = await prepared.run(fixed, { ...selection, needsNoReasons: true });
  if (now.timedOut) return { ...now, machineProblem: 'the tests now run past their time limit on the fix too' };
  const isSlower = 2 * now.seconds > limitFor(onFix) || 2 * (now.cpuSeconds ?? 0) > (mutantCpuLimit(onFix) ?? Infinity);
  return isSlower ? run(now) : report;
}
