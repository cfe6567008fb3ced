import { parsePatch } from 'diff';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import type { Prepared, ReportedTest, TestReport, TestSelection } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { failuresIn } from '../verify/failures.ts';
import { flakyTests } from '../verify/flaky-tests.ts';

/** Some tests, and how they went on the fixed code. */
export interface MutantTests {
  prepared: Prepared;
  history: ScratchHistory;
  /** The tree that has the fixed code and the tests. Each mutant's diff is applied to it. */
  fixed: string;
  selection: TestSelection;
  /** The tests of the selection that may kill a mutant. Each passed on `fixed`. */
  tests: ReportedTest[];
  /** How long they took there, as a `TestReport` gives it. */
  seconds: number;
  /** Picks, from tests that failed on a mutant, those that must not count. It is asked about each test once. */
  excused?(tests: ReportedTest[]): Promise<ReportedTest[]>;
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

/** Returns a function that runs the tests on one mutant, given as its diff. Call it for one mutant at a time. */
export function mutantRunner(given: MutantTests): (diff: string) => Promise<MutantOutcome> {
  const { prepared, history, fixed, selection, tests } = given;
  /** For each test's id, whether its failure counts. */
  const mayKill = new Map<string, boolean>();

  async function firstKiller(failed: ReportedTest[]): Promise<ReportedTest | undefined> {
    for (;;) {
      const killer = failed.find(({ id }) => mayKill.get(id));
      const batch = failed.filter(({ id }) => !mayKill.has(id)).slice(0, BATCH_SIZE);
      if (killer || batch.length === 0) return killer;
      const excused = (await given.excused?.(batch)) ?? [];
      const rest = batch.filter((test) => !excused.includes(test));
      const flaky =
        rest.length > 0 ? await flakyTests(prepared, fixed, rest, { context: selection, runs: FLAKY_RUNS }) : [];
      for (const test of batch) mayKill.set(test.id, rest.includes(test) && !flaky.includes(test));
    }
  }

  return async (diff) => {
    const report = await runWithinLimit(given, await history.applyPatch(fixed, diff), pathsIn(diff));
    if (report.machineProblem) return { status: 'machine-problem', reason: report.machineProblem };
    if (report.doesNotCompile) return { status: 'does-not-compile' };
    // A mutant runs only once, so a stop that the machine may have caused kills nothing.
    const mayBeMachine = report.isTemporary && !report.timedOut;
    const failed = failuresIn(report, tests).filter(({ status }) => status === 'failed' || !mayBeMachine);
    const killer = await firstKiller(failed);
    if (killer) return { status: 'killed', killedBy: killer.id };
    const unfinished = tests.map(outcomesIn(report)).find(({ status }) => status === 'not-run');
    return unfinished ? { status: 'no-result', reason: unfinished.why } : { status: 'survived' };
  };
}

/** A machine may have become busy since the fix was timed, so it is timed again before a mutant counts as endless. */
async function runWithinLimit(
  { prepared, fixed, selection, seconds }: MutantTests,
  mutant: string,
  mustCompile: string[],
): Promise<TestReport> {
  const limitFor = (onFix: number): number => Math.max(LEAST_SECONDS, TIME_FACTOR * onFix);
  const run = (onFix: number): Promise<TestReport> =>
    prepared.run(mutant, { ...selection, mustCompile }, undefined, { seconds: limitFor(onFix) });
  const report = await run(seconds);
  if (!report.timedOut) return report;
  const now = await prepared.run(fixed, selection);
  if (now.timedOut) return { ...now, machineProblem: 'the tests now run past their time limit on the fix too' };
  return 2 * now.seconds > limitFor(seconds) ? run(now.seconds) : report;
}

/** Lists the files that a mutant's diff changes. */
export function pathsIn(diff: string): string[] {
  return parsePatch(diff).flatMap(({ newFileName }) => newFileName?.replace(/^b\//, '') ?? []);
}
