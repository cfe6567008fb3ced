// The rule by which tests flip, for both `mine` and `verify`. `findFlip` looks for an environment in which the fix turns
// failing tests into passing ones. `confirmFlip` repeats them with only the record's own code, and other seeds.
// `failAlone` tells the tests that show the defect from those that only fail after one that does.

import type { Prepared, TestOutcome, TestSelection } from './environment.ts';
import type { FixTrees } from './fix-trees.ts';
import { outcomesIn } from './outcomes.ts';
import { prepare } from './prepare.ts';
import { DEFAULT_SEED, type Runner } from './runner.ts';
import {
  type ComparedTest,
  FLIPPED,
  fail,
  flips,
  type Judgement,
  judgeComparison,
  PARENT,
  skip,
  type TestComparison,
} from './verdict.ts';

/** The seeds under which tests must flip. A language that cannot be seeded only repeats the run. */
export const SEEDS = [DEFAULT_SEED, 1, 2];

/** The verdict on one run of the tests on the fix and on its parent. */
export interface FlipAttempt extends Judgement {
  prepared: Prepared;
  comparison: TestComparison;
}

export interface Confirmation extends Judgement {
  /** Each test, with the first outcome on either side that speaks against its flip. */
  tests: ComparedTest[];
  /** Set if the tests pass on the whole fix, but not with the record's own code alone. */
  needsMoreCode?: boolean;
}

/** Compares the fix with its parent in one environment after another, until `rule` gives PASS. */
export function findFlip(
  runner: Runner,
  fix: FixTrees,
  selection: TestSelection,
  rule: (comparison: TestComparison) => Judgement,
): Promise<FlipAttempt | Judgement> {
  return prepare(runner, fix, selection, async (prepared) => {
    const comparison = await compareWithParent(prepared, fix.broken, selection.files);
    // Code that loops before the fix would do so in every environment.
    const isFinal = comparison.timedOut === 'before';
    return { ...skipIfFileIsMissing(rule(comparison), comparison, fix), comparison, isFinal };
  });
}

/**
 * Runs the tests of a flip again: under every seed the parent must fail them, and `ownTree` pass them. That tree is the
 * parent with the record's own code. No other environment is tried, since each would be another chance for a flaky test.
 */
export async function confirmFlip(
  prepared: Prepared,
  { language, reference, broken, brokenName = PARENT }: FixTrees,
  flipped: ComparedTest[],
  { files, names }: TestSelection,
  ownTree: string,
): Promise<Confirmation> {
  let tests = flipped;
  if (broken === reference.tree)
    return { ...fail(`the fix changes nothing but tests, so they failed on ${brokenName} by chance`), tests };
  const isWholeFix = ownTree === reference.tree;
  const fixName = isWholeFix ? 'the fix' : "the parent with the record's own code";
  const selection = { files, names: tests.map(({ id }) => id) };
  const own = { tree: ownTree, side: 'after', expected: 'passed' } as const;
  const parent = { tree: broken, side: 'before', expected: 'failed' } as const;

  for (const seed of SEEDS) {
    // `findFlip` has run the parent and the whole fix under this seed.
    const isFirst = seed === DEFAULT_SEED;
    if (isFirst && isWholeFix) continue;
    for (const { tree, side, expected } of isFirst ? [own] : [own, parent]) {
      const report = await prepared.run(tree, selection, seed);
      // The whole fix has just passed here, so code that stops the tests from being found has failed them.
      const ifAbsent = isFirst && !report.isTemporary && !report.timedOut ? 'failed' : 'not-run';
      const outcomeOf = outcomesIn(report, ifAbsent);
      tests = tests.map((test) => (test[side].status === expected ? { ...test, [side]: outcomeOf(test) } : test));
      const { verdict, reason } = judgeComparison({ tests }, names, { ...language.words, fixName, brokenName });
      if (verdict === 'PASS') continue;
      if (isFirst) return { verdict, reason, tests, needsMoreCode: true };
      const under = language.words.seed ? ` under ${language.words.seed} ${seed},` : '';
      return { verdict, reason: `in a further run,${under} ${reason}`, tests };
    }
  }
  return { ...FLIPPED, tests };
}

/**
 * Runs each test of a flip by itself on the parent, since a failing test may leave behind what makes later ones fail.
 * Returns the tests with those outcomes. The first needs no run, as `confirmFlip` runs nothing before it.
 */
export async function failAlone(
  { run }: Prepared,
  { language, broken }: FixTrees,
  flipped: ComparedTest[],
): Promise<ComparedTest[]> {
  const { namesOfTest } = await language.reader();
  // The cases of one test stay together: they have one name or, if each gets its own, fail at one line. So do the
  // tests that all failed for one reason without being seen to run, as when their file cannot be loaded.
  const isSameTest = (a: ComparedTest, b: ComparedTest): boolean =>
    a.file === b.file &&
    (namesOfTest(a.id).qualifiedName === namesOfTest(b.id).qualifiedName || placeOfFailure(a) === placeOfFailure(b));
  const groups: [ComparedTest, ...ComparedTest[]][] = [];
  for (const test of flipped) {
    const group = groups.find((others) => others.some((other) => isSameTest(other, test)));
    if (group) group.push(test);
    else groups.push([test]);
  }
  const alone = new Map<ComparedTest, TestOutcome>();
  for (const group of groups.slice(1)) {
    const outcomeOf = outcomesIn(await run(broken, { files: [group[0].file], names: group.map(({ id }) => id) }));
    for (const test of group) alone.set(test, outcomeOf(test));
  }
  return flipped.map((test) => ({ ...test, before: alone.get(test) ?? test.before }));
}

function placeOfFailure({ id, before: { observed, why } }: ComparedTest): number | string {
  return observed ? (observed.line ?? id) : why;
}

/** Runs the tests that were found on the fix on its parent too, if any of them passed. */
async function compareWithParent(
  { control: after, run }: Prepared,
  parent: string,
  files: string[],
): Promise<TestComparison> {
  const hasPass = after.tests.some(({ status }) => status === 'passed') && !after.timedOut;
  const before = hasPass ? await run(parent, { files, names: after.tests.map(({ id }) => id) }) : undefined;
  const outcomeBefore = outcomesIn(before);
  return {
    tests: after.tests.map(({ id, file, names, status, why }) => ({
      ...{ id, file, names, after: { status, why } },
      before: outcomeBefore({ id, file }),
    })),
    problem: after.problem,
    timedOut: (after.timedOut && 'after') || (before?.timedOut && 'before') || undefined,
    missingFiles: [...after.missingFiles, ...(before?.missingFiles ?? [])],
  };
}

/**
 * A file that could not be had may be the cause of any FAIL or SKIP. It may be the cause of a PASS if the fix changes
 * it, or if the failure on the parent names it.
 */
function skipIfFileIsMissing(
  judged: Judgement,
  { tests, missingFiles = [] }: TestComparison,
  { reference }: FixTrees,
): Judgement {
  const mayCauseFlip = (path: string): boolean =>
    reference.changed.includes(path) || tests.some((test) => flips(test) && test.before.why.includes(path));
  const missing =
    judged.verdict === 'PASS'
      ? missingFiles.find(mayCauseFlip)
      : (missingFiles.find((path) => judged.reason.includes(path)) ?? missingFiles[0]);
  if (missing === undefined) return judged;
  return skip(reference.history.whyMissing(missing) + (judged.verdict === 'PASS' ? '' : `, and ${judged.reason}`));
}
