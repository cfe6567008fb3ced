import type { ScratchHistory } from '../../../dataset/upstream/history.ts';
import { PatchError } from '../../../dataset/upstream/tree-writer.ts';
import { isWrittenIn } from '../../run/language.ts';
import type { Runner } from '../../run/runner.ts';
import { findTestsEnvironment } from '../../tasks/tests-environment.ts';
import { testsTask } from '../../tasks/tests-task.ts';
import { recordTrees } from '../../verify/record-trees.ts';
import type { Answer } from '../answers.ts';
import { type Graded, type GradedWithOutputs, notApplied, type Outputs, patchErrorOf } from '../result.ts';
import { answerSuite } from './answer-suite.ts';
import { runControls } from './controls.ts';
import { measureCoverage } from './coverage.ts';
import { type Fault, MachineProblem, type PassingSuite, type Suite, SuiteRunner } from './run-suite.ts';

/**
 * The runs that follow the first, on the fixed code and on the broken code. A suite that passes or fails at random gets
 * through all ten at most once in 1,024 times.
 */
const REPEATS = [1, 2, 3, 4];
const MUTANT_RUNS = [0, 1];
/** The least time limit for a mutant. Many mutants loop, so they do not get the whole `--timeout`. */
const MUTANT_SECONDS = 10;

/** Grades a patch that adds tests, for one record. `seconds` is the time limit for a run of tests. */
export async function gradeSuite(
  runner: Runner,
  history: ScratchHistory,
  { record, patch, mutants: diffs = [] }: Answer,
  seconds: number,
): Promise<GradedWithOutputs> {
  const outputs: Outputs = {};
  const skipped = ({ reason }: { reason: string }): GradedWithOutputs => ({ grade: 'skipped', reason, outputs });
  const trees = await recordTrees(history, record, { allowsNoTests: true });
  if ('verdict' in trees) return skipped(trees);
  const task = await testsTask(trees, record);
  if ('verdict' in task) return skipped(task);
  const { fix } = trees;
  const answer = await answerSuite(fix, task, patch).catch(patchErrorOf);
  if (answer instanceof PatchError) return notApplied(answer);

  const mutants: Fault[] = [];
  for (const diff of diffs) {
    const tree = await history.applyPatch(fix.reference.tree, diff).catch(patchErrorOf);
    if (tree instanceof PatchError)
      return skipped({ reason: 'a frozen mutant does not apply: run `datasheet mutate`' });
    const paths = await history.changedPaths(fix.reference.tree, tree);
    mutants.push({ tree, paths, mustCompile: paths.filter((path) => isWrittenIn(fix.language, path)) });
  }

  const control = await findTestsEnvironment(runner, trees, task, seconds);
  const { prepared } = control;
  if (prepared) outputs['control.log'] = prepared.control.output;
  if (!prepared || control.verdict !== 'PASS') return { ...skipped(control), ...prepared?.environment };
  const bug = { tree: fix.broken, paths: task.changed };
  const suites = new SuiteRunner(prepared, fix, bug);
  const keep = (name: string): void => {
    if (suites.report) outputs[`${name}.log`] = suites.report.output;
    suites.report = undefined;
  };

  const judge = async (suite: Suite): Promise<Graded> => {
    const empty = await runControls(suites, trees, task, { control, bug, seconds });
    keep('control');
    if ('reason' in empty) return skipped(empty);
    const passing = await suites.onFixedCode(suite);
    keep('fixed');
    if ('reason' in passing) return { grade: 'unresolved', ...passing };

    const [once] = await suites.failuresOn(bug, passing, [0], seconds);
    keep('broken');
    const refusal = once || mutants.length > 0 ? await suites.repeatOnFixedCode(passing, REPEATS) : undefined;
    keep('fixed-again');
    if (refusal) return { grade: 'unresolved', ...refusal };
    const [always] = once ? await suites.failuresOn(bug, passing, REPEATS, seconds) : [];
    keep('broken-again');

    const killedBy: (string | null)[] = [];
    for (const mutant of mutants) killedBy.push(await killerOf(suites, mutant, passing, empty));
    const measures = { killedBy, coverage: await measureCoverage(prepared, fix, passing, task.target) };
    if (always)
      return { grade: 'resolved', reason: `${always.id} fails on the broken code: ${always.why}`, ...measures };
    const reason = once
      ? `${once.id} does not always fail on the broken code: it is flaky, or reads the code's text`
      : 'none of its tests fails on the broken code';
    return { grade: 'unresolved', reason, ...measures };
  };
  const graded = await judge(answer.suite).catch((error) => {
    if (error instanceof MachineProblem) return skipped({ reason: error.message });
    throw error;
  });
  return { ...graded, discarded: answer.discarded, ...prepared.environment, outputs };
}

/** Returns the id of a test that kills a mutant. A mutant that the `empty` suite kills too is to no suite's credit. */
async function killerOf(
  suites: SuiteRunner,
  mutant: Fault,
  suite: PassingSuite,
  empty: PassingSuite,
): Promise<string | null> {
  const failures = await suites.failuresOn(mutant, suite, MUTANT_RUNS, MUTANT_SECONDS);
  const inOwnBody = failures.find(({ observed }) => observed?.line);
  if (inOwnBody || !failures[0]) return inOwnBody?.id ?? null;
  return (await suites.failuresOn(mutant, empty, [0], MUTANT_SECONDS)).length > 0 ? null : failures[0].id;
}
