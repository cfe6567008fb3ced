// The real fix is the control of a run: an answer or a mutant is held only to what that fix achieves on this machine.

import { distinct } from '../../dataset/text/order.ts';
import { listed } from '../../dataset/text/phrases.ts';
import type { Prepared, ReportedTest, TestOutcome, TestReport, TestSelection } from '../run/environment.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { prepare } from '../run/prepare.ts';
import { DEFAULT_SEED, type Runner } from '../run/runner.ts';
import { FLIPPED, fail, type Judgement, skip } from '../run/verdict.ts';
import type { RecordTrees } from './record-trees.ts';

/** The options for a run of the record's own code and tests, which no answer has a part in. */
export const REUSABLE = { isReusable: true };

/** An environment in which the record's tests pass with the real fix, and some of them do not without it. */
export interface Control {
  prepared: Prepared;
  /** The record's tests, each with its outcome on the broken code. */
  required: (ReportedTest & { before: TestOutcome })[];
  /** What to run for them. It has other tests too, if they pass only after those. */
  selection: TestSelection;
}

/**
 * Finds the environment to grade in, and gives PASS if there is one. It depends on the record alone, so every system is
 * graded in the same one.
 */
export async function findControl(
  runner: Runner,
  trees: RecordTrees,
  seconds: number,
): Promise<Judgement & Partial<Control>> {
  const { fix, selection, passToPass } = trees;
  const tryWith = (run: TestSelection): Promise<Judgement & Partial<Control>> =>
    prepare(runner, fix, run, (prepared) => judgeControl(prepared, fix, selection.names, run, seconds));
  const alone = await tryWith(selection);
  const inOrder = { files: selection.files, names: [...selection.names, ...(passToPass?.names ?? selection.files)] };
  const retried = alone.verdict === 'FAIL' ? await tryWith(inOrder) : alone;
  return retried.verdict === 'PASS' ? retried : alone;
}

async function judgeControl(
  prepared: Prepared,
  { language, broken }: FixTrees,
  names: string[],
  run: TestSelection,
  seconds: number,
): Promise<Judgement & Partial<Control>> {
  const { control } = prepared;
  if (control.timedOut) return skip(`the tests ran past ${seconds} s with the real fix`);
  const own = control.tests.filter((test) => test.names.some((name) => names.includes(name)));
  const problem = problemWithFix(own, names, control, language.words.framework);
  if (problem) return problem;

  const selection = selectionOf(control.tests.filter(hasPassed), run.files);
  const outcomeOf = outcomesIn(await prepared.run(broken, selection, DEFAULT_SEED, REUSABLE));
  const required = own.filter(hasPassed).map((test) => ({ ...test, before: outcomeOf(test) }));
  if (required.every(({ before }) => hasPassed(before))) return skip('its tests pass here without any fix');
  return { ...FLIPPED, required, selection };
}

function problemWithFix(
  own: ReportedTest[],
  names: string[],
  { problem }: TestReport,
  framework: string,
): Judgement | undefined {
  const testsOf = (name: string): ReportedTest[] => own.filter((test) => test.names.includes(name));
  const absent = names.filter((name) => testsOf(name).length === 0);
  if (absent.length > 0) return skip(problem ?? `${framework} did not find ${listed(absent, { limit: 5 })}`);
  const blocked = own.find(({ status }) => status === 'not-run');
  if (blocked) return skip(`${blocked.id} cannot run here: ${blocked.why}`);
  const failing = own.find(({ status }) => status === 'failed');
  if (failing) return fail(`${failing.id} fails with the real fix: ${failing.why}`);
  const [skipped] = names.map(testsOf).find((tests) => !tests.some(hasPassed)) ?? [];
  return skipped && skip(`${skipped.id} is skipped with the real fix: ${skipped.why}`);
}

/** Picks those of the tests that pass on the broken code, in a run of their files from `context`. */
export async function passingBefore<Test extends ReportedTest>(
  { run }: Prepared,
  broken: string,
  tests: Test[],
  context: TestSelection,
): Promise<Test[]> {
  const { files } = selectionOf(tests, context.files);
  const outcomeOf = outcomesIn(await run(broken, { ...context, files, needsNoReasons: true }, DEFAULT_SEED, REUSABLE));
  return tests.filter((test) => hasPassed(outcomeOf(test)));
}

export function hasPassed({ status }: TestOutcome): boolean {
  return status === 'passed';
}

/** Selects exactly these tests. Their files are run in the order of `files`. */
export function selectionOf(tests: Pick<ReportedTest, 'id' | 'file'>[], files: string[]): TestSelection {
  const own = new Set(tests.map(({ file }) => file));
  const listedFiles = files.filter((file) => own.has(file));
  // A test may be reported under a file that only imports it, or from which it is inherited.
  return { files: listedFiles.length === own.size ? listedFiles : files, names: distinct(tests.map(({ id }) => id)) };
}
