// Checks that a fix breaks none of the tests that its record lists under the role `passToPass`.

import { isDeepStrictEqual } from 'node:util';
import { distinct } from '../../dataset/text/order.ts';
import { withCommas } from '../../dataset/text/phrases.ts';
import type { Prepared, ReportedTest, TestSelection, TreeReport } from '../run/environment.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { SEEDS } from '../run/flip-rule.ts';
import { outcomesIn } from '../run/outcomes.ts';
import { prepare } from '../run/prepare.ts';
import type { Runner } from '../run/runner.ts';
import { FLIPPED, fail, type Judgement, PARENT, skip } from '../run/verdict.ts';

interface RecordTests {
  fix: FixTrees;
  /** The tests that the fix makes pass. */
  selection: TestSelection;
  passToPass: TestSelection;
}

interface Checked extends Judgement {
  /** With FAIL, the id of the test that the fix breaks. */
  broken?: string;
  /** With PASS, the ids of the tests that pass on the fix. */
  passed?: string[];
}

/**
 * Judges a record whose flip was confirmed in `flipped`. A broken test may be the fault of today's packages, so it
 * gives FAIL by the same rule as a test that does not flip: only if no environment of the commit's day clears it.
 */
export async function checkPassToPass(
  runner: Runner,
  flipped: Prepared,
  tests: RecordTests,
  seconds: number,
): Promise<Judgement & { prepared?: Prepared }> {
  const first = await checkIn(flipped, tests, seconds);
  const { broken } = first;
  if (broken === undefined) return first;
  return prepare(runner, tests.fix, tests.selection, async (prepared): Promise<Judgement> => {
    if (isDeepStrictEqual(prepared.environment, flipped.environment)) return first;
    const hasPass = prepared.control.tests.some(({ status }) => status === 'passed');
    const again = hasPass ? await checkIn(prepared, tests, seconds) : undefined;
    if (again?.broken !== undefined || again?.passed?.includes(broken)) return again;
    return skip(`${broken} has no result`);
  });
}

async function checkIn(
  { run }: Prepared,
  { fix, selection, passToPass }: RecordTests,
  seconds: number,
): Promise<Checked> {
  const { brokenName = PARENT } = fix;
  // The record's own tests run too, since a test may depend on those that come before it in its file.
  const together = {
    files: distinct([...selection.files, ...passToPass.files]),
    names: distinct([...selection.names, ...passToPass.names]),
  };
  const listed = new Set(passToPass.names);
  const listedIn = ({ tests }: TreeReport): ReportedTest[] =>
    tests.filter(({ names }) => names.some((name) => listed.has(name)));
  const cutShort = ({ timedOut, isTemporary, problem }: TreeReport, side: string): Judgement | undefined => {
    if (timedOut) return skip(`the tests that must keep passing ran past ${seconds} s on ${side}`);
    return isTemporary ? skip(`the tests that must keep passing did not finish on ${side}: ${problem}`) : undefined;
  };

  const after = await run(fix.reference.tree, together);
  const stopped = cutShort(after, 'the fix');
  if (stopped) return stopped;

  if (after.problem || listedIn(after).some(({ status }) => status === 'failed' || status === 'not-run')) {
    let suspects: ReportedTest[] | undefined;
    for (const seed of SEEDS) {
      const before = await run(fix.broken, together, seed);
      const [outcomeBefore, outcomeAfter] = [outcomesIn(before), outcomesIn(after)];
      suspects ??= listedIn(before).filter((test) => outcomeAfter(test).status !== 'passed');
      suspects = suspects.filter((test) => outcomeBefore(test).status === 'passed');
      // The parent passes these tests here, so on the fix an error in an import or a fixture is the code's fault.
      const again = suspects.length > 0 ? await run(fix.reference.tree, together, seed, { isReference: false }) : after;
      const stopped = cutShort(before, brokenName) ?? cutShort(again, 'the fix');
      if (stopped) return stopped;
      const outcomeAgain = outcomesIn(again);
      suspects = suspects
        .map((test) => ({ ...test, ...outcomeAgain(test) }))
        .filter(({ status }) => status === 'failed');
      if (suspects.length === 0) break;
    }
    const [test] = suspects ?? [];
    if (test) {
      const reason = `${test.id} passes on ${brokenName}, and fails on the fix: ${test.why}`;
      const [missing] = after.missingFiles;
      if (missing !== undefined) return skip(`${fix.reference.history.whyMissing(missing)}, and ${reason}`);
      return { ...fail(reason), broken: test.id };
    }
  }
  return judgeUnbroken(listedIn(after), passToPass.names, after.problem);
}

/** Words the verdict on a fix that broke no test. It vouches for nothing unless some test passed. */
function judgeUnbroken(tests: ReportedTest[], names: string[], problem: string | undefined): Checked {
  const passed = tests.filter(({ status }) => status === 'passed');
  if (passed.length === 0) {
    const why = tests[0] ? `${tests[0].id}: ${tests[0].why}` : (problem ?? `${names[0]} was not found`);
    return skip(`none of the tests that must keep passing passes here (${why})`);
  }
  const passing = new Set(passed.flatMap((test) => test.names));
  const count = withCommas(names.filter((name) => passing.has(name)).length);
  const reason = `${FLIPPED.reason}, which passes ${count} of the ${withCommas(names.length)} that must keep passing`;
  return { verdict: 'PASS', reason, passed: passed.map(({ id }) => id) };
}
