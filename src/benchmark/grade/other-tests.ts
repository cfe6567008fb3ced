// The tests that an answer must not break.

import type { ReportedTest, TestReport, TestSelection } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { type Control, hasPassed, passingBefore, selectionOf } from '../verify/control.ts';
import { flakyTests } from '../verify/flaky-tests.ts';
import { otherTestsOnFix } from '../verify/other-tests-on-fix.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import type { OtherTests } from './result.ts';

export interface OtherTestsRun {
  summary: OtherTests & { leftOut: number };
  /** The first test that the answer breaks, with its outcome there. */
  broken?: ReportedTest;
  withFix: TestReport;
  withAnswer?: TestReport;
  /** The files of the tests that the answer passed. Absent unless it broke none. */
  files?: string[];
}

/** A broken test is repeated this often on the real fix. One that passes half of the time slips through once in 64. */
const FLAKY_RUNS = 6;
/** The broken tests are looked at this many at a time, since one that is not flaky settles the grade. */
const BATCH_SIZE = 10;
/** The real fix may only just have met the time limit, so an answer gets this many times as long for the same tests. */
const TIME_MARGIN = 2;

/** Runs the record's `passToPass` or, if it has no such list, all of the project's tests: on the real fix, then on the answer. */
export async function runOtherTests(
  trees: RecordTrees,
  control: Control,
  answer: string,
  seconds: number,
): Promise<OtherTestsRun | undefined> {
  if (trees.passToPass?.names.length === 0) return undefined;
  const { fix, passToPass } = trees;
  const { prepared } = control;
  const { from, selection, withFix } = await otherTestsOnFix(trees, control);
  const required = new Set(control.required.map(({ id }) => id));
  const others = withFix.tests.filter(({ id }) => !required.has(id));
  const kept = others.filter(hasPassed);
  const found = new Set(withFix.tests.flatMap(({ names }) => names));
  const absent = passToPass?.names.filter((name) => !found.has(name)) ?? [];
  const summary = { from, tests: kept.length, leftOut: others.length - kept.length + absent.length };
  if (kept.length === 0) return { summary, withFix };

  const context = selectionOf(withFix.tests.filter(hasPassed), selection.files);
  // Without a list, the record's own files may have tests that only the real fix mends. Their failure settles nothing.
  let stopAt = kept.filter(({ file }) => passToPass || !trees.selection.files.includes(file)).map(({ id }) => id);
  let unsettled = kept;
  const runOnAnswer = (tests: TestSelection): Promise<TestReport> =>
    prepared.run(answer, tests, undefined, { seconds: TIME_MARGIN * seconds });
  // The first run stops at a failure. If that test turns out not to count, a whole run judges those that came after it.
  for (;;) {
    const withAnswer = await runOnAnswer({ ...context, stopAt, needsNoReasons: true });
    if (withAnswer.machineProblem) return { summary, withFix, withAnswer };
    const outcomeOf = outcomesIn(withAnswer);
    const isCutOff = (test: ReportedTest): boolean =>
      stopAt.length > 0 && withAnswer.stoppedEarly === true && outcomeOf(test).status === 'not-run';
    const broken = await firstThatCounts(unsettled.filter((test) => !hasPassed(outcomeOf(test)) && !isCutOff(test)));
    if (broken) return { summary, withFix, ...(await explained({ ...broken, ...outcomeOf(broken) }, withAnswer)) };
    unsettled = unsettled.filter(isCutOff);
    if (unsettled.length === 0) return { summary, withFix, withAnswer, files: context.files };
    stopAt = [];
  }

  /** Runs a broken test again for its reason, alone and then in its order. That it is broken is settled already. */
  async function explained(broken: ReportedTest, withAnswer: TestReport): Promise<Partial<OtherTestsRun>> {
    const attempts = [selectionOf([broken], context.files), { ...context, stopAt: [broken.id] }];
    for (const tests of broken.isUnexplained ? attempts : []) {
      const again = await runOnAnswer(tests);
      const outcome = outcomesIn(again)(broken);
      if (outcome.status !== broken.status) continue;
      const output = withAnswer.output + again.output;
      return { broken: { ...broken, why: outcome.why }, withAnswer: { ...withAnswer, output } };
    }
    return { broken, withAnswer };
  }

  /** Looks for a failed test that counts against the answer, and takes those that do not out of the summary. */
  async function firstThatCounts(failed: ReportedTest[]): Promise<ReportedTest | undefined> {
    // A test that only the real fix makes pass, and that the record does not list, is no part of the task.
    const asked =
      passToPass || failed.length === 0 ? failed : await passingBefore(prepared, fix.broken, failed, context);
    summary.tests -= failed.length - asked.length;
    for (let start = 0; start < asked.length; start += BATCH_SIZE) {
      const batch = asked.slice(start, start + BATCH_SIZE);
      const flaky = await flakyTests(prepared, fix.reference.tree, batch, { context, runs: FLAKY_RUNS });
      summary.tests -= flaky.length;
      summary.leftOut += flaky.length;
      const broken = batch.find((test) => !flaky.includes(test));
      if (broken) return broken;
    }
    return undefined;
  }
}
