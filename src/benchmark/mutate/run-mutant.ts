import type { Prepared, ReportedTest, TestReport, TestSelection } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { failuresIn, mutantCpuLimit } from '../verify/failures.ts';
import { flakyTests } from '../verify/flaky-tests.ts';

/** A mutant's tree, and the files in which it differs from the fixed code. */
export interface MutantTree {
  tree: string;
  paths: string[];
}

export type RunMutant = (mutant: MutantTree) => Promise<MutantOutcome>;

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
  /** Picks, from tests that failed on a mutant, those that may count. It is asked about each test once. */
  eligible?(tests: ReportedTest[]): Promise<ReportedTest[]>;
}

export type MutantOutcome =
  | { status: 'killed'; killedBy: string }
  | { status: 'survived' }
  | { status: 'does-not-compile' }
  /** The mutant made the tests need something that this machine lacks. */
  | { status: 'no-result'; reason: string }
  /** This machine could not have run the tests on any code, as with a full disk. */
  | { status: 'machine-problem'; reason: string };

/** A mutant is stopped after this many times as long as the fix took, and no sooner than `LEAST_SECONDS`. */
const TIME_FACTOR = 4;
const LEAST_SECONDS = 10;
/** A test is repeated this often on the fix before its first kill counts. */
const FLAKY_RUNS = 6;
/** The failed tests are repeated this many at a time, since one that is not flaky settles the outcome. */
const BATCH_SIZE = 10;

/** Returns a function that runs the tests on one mutant. Call it for one mutant at a time. */
export function mutantRunner(given: MutantTests): RunMutant {
  const { prepared, fixed, selection, tests } = given;
  /** For each test's id, whether its failure counts. */
  const mayKill = new Map<string, boolean>();

  async function firstKiller(failed: ReportedTest[]): Promise<ReportedTest | undefined> {
    for (;;) {
      const killer = failed.find(({ id }) => mayKill.get(id));
      const batch = failed.filter(({ id }) => !mayKill.has(id)).slice(0, BATCH_SIZE);
      if (killer || batch.length === 0) return killer;
      const rest = (await given.eligible?.(batch)) ?? batch;
      const flaky =
        rest.length > 0 ? await flakyTests(prepared, fixed, rest, { context: selection, runs: FLAKY_RUNS }) : [];
      for (const test of batch) mayKill.set(test.id, rest.includes(test) && !flaky.includes(test));
    }
  }

  async function judge(mutant: MutantTree, stopAt: string[]): Promise<MutantOutcome> {
    const report = await runWithinLimit(given, mutant.tree, { ...selection, mustCompile: mutant.paths, stopAt });
    if (report.machineProblem) return { status: 'machine-problem', reason: report.machineProblem };
    if (report.doesNotCompile) return { status: 'does-not-compile' };
    // A mutant runs only once, so a stop that the machine may have caused kills nothing.
    const mayBeMachine = report.isTemporary && !report.timedOut;
    const failed = failuresIn(report, tests).filter(({ status }) => status === 'failed' || !mayBeMachine);
    // The failure that stopped the run may turn out to be the machine's.
    if (report.stoppedEarly && stopAt.length > 0 && !failed.some(({ id }) => mayKill.get(id))) return judge(mutant, []);
    const killer = await firstKiller(failed);
    if (killer) return { status: 'killed', killedBy: killer.id };
    const unfinished = tests.map(outcomesIn(report)).find(({ status }) => status === 'not-run');
    return unfinished ? { status: 'no-result', reason: unfinished.why } : { status: 'survived' };
  }

  // Only a test that is known to count stops a run. Any other failure needs several runs to be checked, and may be flaky.
  return (mutant) =>
    judge(
      mutant,
      [...mayKill.keys()].filter((id) => mayKill.get(id)),
    );
}

/** A machine may have become busy since the fix was timed, so it is timed again before a mutant counts as endless. */
async function runWithinLimit(
  { prepared, fixed, selection, onFix }: MutantTests,
  mutant: string,
  tests: TestSelection,
): Promise<TestReport> {
  const limitFor = ({ seconds }: TestReport): number => Math.max(LEAST_SECONDS, TIME_FACTOR * seconds);
  const run = (timed: TestReport): Promise<TestReport> =>
    prepared.run(mutant, { ...tests, cpuLimit: mutantCpuLimit(timed) }, undefined, { seconds: limitFor(timed) });
  const report = await run(onFix);
  if (!report.timedOut) return report;
  const now = await prepared.run(fixed, selection);
  if (now.timedOut) return { ...now, machineProblem: 'the tests now run past their time limit on the fix too' };
  const isSlower = 2 * now.seconds > limitFor(onFix) || 2 * (now.cpuSeconds ?? 0) > (mutantCpuLimit(onFix) ?? Infinity);
  return isSlower ? run(now) : report;
}
