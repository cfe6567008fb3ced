import type { Prepared, ReportedTest, TestSelection } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { hasPassed, REUSABLE, selectionOf } from './control.ts';

/** How many times the tests are repeated among the others of their files, which takes longer than alone. */
const RUNS_IN_ORDER = 2;

/**
 * Picks those of the tests that do not always pass on the real fix, `tree`. They passed there once, in a run of `context`.
 * Each further run has another seed.
 */
export async function flakyTests<Test extends ReportedTest>(
  { run }: Prepared,
  tree: string,
  tests: Test[],
  { context, runs }: { context: TestSelection; runs: number },
): Promise<Test[]> {
  const countPasses = async (selection: TestSelection, times: number): Promise<Map<Test, number>> => {
    const passes = new Map(tests.map((test) => [test, 0]));
    for (let seed = 1; seed <= times; seed++) {
      const outcomeOf = outcomesIn(await run(tree, { ...selection, needsNoReasons: true }, seed, REUSABLE));
      for (const [test, count] of passes) passes.set(test, count + Number(hasPassed(outcomeOf(test))));
    }
    return passes;
  };
  const alone = await countPasses(selectionOf(tests, context.files), runs);
  // A test that never passes alone may only need the tests before it.
  const dependent = tests.filter((test) => alone.get(test) === 0);
  const inOrder =
    dependent.length > 0
      ? await countPasses({ ...context, files: selectionOf(dependent, context.files).files }, RUNS_IN_ORDER)
      : undefined;
  return tests.filter((test) =>
    dependent.includes(test) ? inOrder?.get(test) !== RUNS_IN_ORDER : alone.get(test) !== runs,
  );
}
