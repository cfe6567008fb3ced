// Chooses the tests and the code that a record keeps, so that they flip by the rule in `benchmark/run/flip-rule.ts`.

import { distinct, groupBy } from '../../../dataset/text/order.ts';
import type { EnvironmentDescription, Prepared, TestSelection } from '../../run/environment.ts';
import type { FixTrees } from '../../run/fix-trees.ts';
import { type Confirmation, confirmFlip, failAlone, findFlip } from '../../run/flip-rule.ts';
import type { Runner } from '../../run/runner.ts';
import type { SourceReader } from '../../run/source-reader.ts';
import {
  type ComparedTest,
  FLIPPED,
  fail,
  flips,
  type Judgement,
  skip,
  type TestComparison,
} from '../../run/verdict.ts';
import { treeWithCode } from '../../verify/own-code.ts';
import type { CommitOutcome } from '../outcome.ts';
import type { Failure } from '../statement/observations.ts';
import type { Excerpt } from './record.ts';

const MAX_SUBTESTS = 20;

export interface Flips {
  /** The ids of the tests that flip. */
  tests: string[];
  /** The file of the first of them. */
  testFile: string;
  /** The code that flips them. */
  excerpt: Excerpt;
  /** How each test failed before the fix. */
  failures: Failure[];
  isFeature: boolean;
  environment: EnvironmentDescription;
}

export interface FlipSearch {
  selection: TestSelection;
  isWanted(id: string): boolean;
  /** What the record may hold, the smallest first. */
  excerpts: [Excerpt, ...Excerpt[]];
  /** Whether a failure before the fix is only for a name or a keyword that the fix adds. */
  lacksName(why: string): boolean;
  keepsFeatures: boolean;
}

export type Dropped = Pick<CommitOutcome, 'outcome' | 'reason' | 'isSettled'>;

/** Finds the tests that flip, in the first environment in which any does. Otherwise says why the commit is dropped. */
export async function findFlips(runner: Runner, fix: FixTrees, search: FlipSearch): Promise<Flips | Dropped> {
  const wanted = ({ tests }: TestComparison): ComparedTest[] => tests.filter(({ id }) => search.isWanted(id));
  const found = await findFlip(runner, fix, search.selection, (each) => judgeAny(wanted(each), each.problem));
  if (found.verdict !== 'PASS' || !('prepared' in found)) return dropped(found, 'no-flip', true);

  // A test that had no result may flip another day, so the commit is then not settled.
  let isSettled = !wanted(found.comparison).some(whyNotRun);
  const lackOnlyNames = (tests: ComparedTest[]): boolean => tests.every(({ before }) => search.lacksName(before.why));
  const flipped = wanted(found.comparison).filter(flips);
  // Tests that do not compile on the parent show a change of an interface: a feature if it is a new name, or else nothing.
  let tests = flipped.filter(({ before }) => !before.isCompileError || search.lacksName(before.why));
  if (tests.length === 0) return { outcome: 'no-flip', reason: `on the parent, ${flipped[0]?.before.why}`, isSettled };
  if (search.keepsFeatures || !lackOnlyNames(tests)) {
    const alone = await failAlone(found.prepared, fix, tests);
    isSettled &&= !alone.some(whyNotRun);
    tests = alone.filter(flips);
  }
  tests = withFewSubtests(tests, await fix.language.reader());
  for (;;) {
    const isFeature = lackOnlyNames(tests);
    if (isFeature && !search.keepsFeatures) return { outcome: 'feature', reason: tests[0]?.before.why, isSettled };
    const { excerpt, ...confirmed } = await confirmSmallest(found.prepared, fix, tests, search.excerpts);
    if (confirmed.verdict === 'PASS')
      return {
        tests: idsOf(tests),
        testFile: tests[0]?.file ?? '',
        excerpt,
        failures: tests.map(({ id, file, before }, at) => ({
          id,
          file,
          first: before,
          last: confirmed.tests[at]?.before ?? before,
        })),
        isFeature,
        environment: found.prepared.environment,
      };

    // Those that are left start again, since they may depend on one that is not.
    const left = confirmed.tests.filter(flips);
    isSettled &&= !confirmed.tests.some(whyNotRun);
    if (left.length === 0 || left.length === tests.length)
      return dropped(confirmed, confirmed.needsMoreCode ? 'no-flip' : 'flaky', isSettled);
    tests = left;
  }
}

/** A test that is listed passes only if all of its subtests do, so a few of those are enough to show what fails. */
function withFewSubtests(tests: ComparedTest[], { outerTestOf }: SourceReader): ComparedTest[] {
  const byOuter = groupBy(tests, ({ id }) => outerTestOf?.(id) ?? '');
  const spare = new Set(tests.flatMap(({ id }) => byOuter.get(id)?.slice(MAX_SUBTESTS) ?? []));
  return tests.filter((test) => !spare.has(test));
}

/** Confirms tests as a record would list them, with the smallest excerpt that makes all of them pass. */
async function confirmSmallest(
  prepared: Prepared,
  fix: FixTrees,
  flipped: ComparedTest[],
  [excerpt, next, ...larger]: FlipSearch['excerpts'],
): Promise<Confirmation & { excerpt: Excerpt }> {
  const tests = flipped.map((test) => ({ ...test, names: [test.id] }));
  const tree = await treeWithCode(fix, excerpt.code);
  if (typeof tree !== 'string') return { ...tree, tests, excerpt };
  const selection = { files: distinct(tests.map(({ file }) => file)), names: idsOf(tests) };
  const confirmed = await confirmFlip(prepared, fix, tests, selection, tree);
  if (!confirmed.needsMoreCode || !next) return { ...confirmed, excerpt };
  return confirmSmallest(prepared, fix, flipped, [next, ...larger]);
}

/** Unlike a record's tests, a commit's new tests need not all flip: one is enough. */
function judgeAny(tests: ComparedTest[], problem = 'none of the new tests is collected'): Judgement {
  if (tests.some(flips)) return FLIPPED;
  const notRun = tests.length === 0 ? problem : tests.map(whyNotRun).find(Boolean);
  if (notRun) return skip(notRun);
  return fail(
    tests.some(({ after }) => after.status === 'failed') ? 'they fail on the fix' : 'they pass on the parent',
  );
}

/** A SKIP is about this machine, and so never settles a commit. */
function dropped({ verdict, reason }: Judgement, outcome: 'no-flip' | 'flaky', isSettled: boolean): Dropped {
  return verdict === 'FAIL' ? { outcome, reason, isSettled } : { outcome: 'cannot-run', reason };
}

function whyNotRun({ id, before, after }: ComparedTest): string | undefined {
  if (after.status === 'not-run' || after.status === 'skipped') return `${id}: ${after.why}`;
  return after.status === 'passed' && before.status === 'not-run' ? `${id}, on the parent: ${before.why}` : undefined;
}

function idsOf(tests: ComparedTest[]): string[] {
  return [...new Set(tests.map(({ id }) => id))];
}
