import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import { PatchError } from '../../dataset/upstream/tree-writer.ts';
import type { ReportedTest, TestReport } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import type { Runner } from '../run/runner.ts';
import { type Control, findControl, hasPassed } from '../verify/control.ts';
import { flakyTests } from '../verify/flaky-tests.ts';
import { type RecordTrees, recordTrees } from '../verify/record-trees.ts';
import { answerTree } from './answer-tree.ts';
import type { Answer } from './answers.ts';
import { runWithForcedPasses } from './forced-passes.ts';
import { runOtherTests } from './other-tests.ts';
import { type Graded, type GradedWithOutputs, notApplied, type Outputs, patchErrorOf } from './result.ts';

/** A record's test that an answer fails in a new way is repeated this often on the real fix, to see if it is flaky. */
const FLAKY_RUNS = 2;

/** Grades one patch for one record. `seconds` is the time limit for a run of tests. */
export async function gradeAnswer(
  runner: Runner,
  history: ScratchHistory,
  { record, patch }: Answer,
  seconds: number,
): Promise<GradedWithOutputs> {
  const trees = await recordTrees(history, record);
  if ('verdict' in trees) return { grade: 'skipped', reason: trees.reason, outputs: {} };

  const answer = await answerTree(trees, patch).catch(patchErrorOf);
  if (answer instanceof PatchError) return notApplied(answer);

  const control = await findControl(runner, trees, seconds);
  const outputs: Outputs = {};
  const keep = (name: string, report: TestReport | undefined): void => {
    if (report) outputs[`${name}.log`] = report.output;
  };
  keep('fix', control.prepared?.control);
  const graded: Graded =
    control.verdict === 'PASS'
      ? await judge(trees, control as Control, answer.tree, seconds, keep)
      : { grade: 'skipped', reason: control.reason };
  return { ...graded, discarded: answer.discarded, ...control.prepared?.environment, outputs };
}

/** Runs the cheapest tests first, since most answers fail the record's own. */
async function judge(
  trees: RecordTrees,
  control: Control,
  answer: string,
  seconds: number,
  keep: (name: string, report: TestReport | undefined) => void,
): Promise<Omit<GradedWithOutputs, 'outputs'>> {
  const { prepared, required, selection } = control;
  const own = await prepared.run(answer, selection);
  keep('answer', own);
  if (own.machineProblem) return { grade: 'skipped', reason: own.machineProblem };
  const outcomeOf = outcomesIn(own);
  const failed = required.map((test) => ({ ...test, ...outcomeOf(test) })).filter((test) => !hasPassed(test));
  // An answer that fails as the broken code does has not fixed it, and one that stops the tests is no matter of chance.
  const failsAsBefore = failed.some(({ why, before }) => why === before.why);
  const isPlain = failsAsBefore || own.problem !== undefined;
  const flaky =
    isPlain || failed.length === 0
      ? []
      : await flakyTests(prepared, trees.fix.reference.tree, failed, { context: selection, runs: FLAKY_RUNS });
  const failure = failed.find((test) => !flaky.includes(test));
  if (failure) return { ...failing(failure), leftOut: flaky.length, failsAsBefore };
  if (required.every(({ id, before }) => hasPassed(before) || flaky.some((test) => test.id === id)))
    return { grade: 'skipped', reason: `${flaky[0]?.id} is flaky with the real fix` };

  const others = await runOtherTests(trees, control, answer, seconds);
  keep('fix-other-tests', others?.withFix);
  keep('answer-other-tests', others?.withAnswer);
  if (others?.withAnswer?.machineProblem) return { grade: 'skipped', reason: others.withAnswer.machineProblem };
  const { leftOut, ...otherTests } = others?.summary ?? { from: 'list', tests: 0, leftOut: 0 };
  const counts = { otherTests, leftOut: leftOut + flaky.length };
  if (others?.broken) return { ...failing(others.broken), ...counts };

  const forced = await runWithForcedPasses(trees.fix, control, answer, others?.files ?? []);
  keep('answer-with-failing-tests', forced);
  return forced
    ? { grade: 'unresolved', reason: 'it makes tests pass that have to fail', ...counts }
    : { grade: 'resolved', reason: 'the tests pass', ...counts };
}

function failing({ id, status, why }: ReportedTest): Graded {
  const verb = status === 'skipped' ? 'is skipped' : 'fails';
  return { grade: 'unresolved', reason: `${id} ${verb}: ${why}`, failedTest: id };
}
