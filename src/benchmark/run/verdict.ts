import { FLIP_REASON, type TestResult } from '../../dataset/records/evidence.ts';
import { listed } from '../../dataset/text/phrases.ts';
import type { TestOutcome } from './environment.ts';
import type { BeforeAndAfter } from './source-reader.ts';

/** A test with its outcomes before and after a fix. */
export interface ComparedTest extends BeforeAndAfter<TestOutcome> {
  id: string;
  file: string;
  /** The names in the selection that stand for this test. */
  names: string[];
}

/** What came of running tests on a fix and on its parent. */
export interface TestComparison {
  /** The tests that were found after the fix. */
  tests: ComparedTest[];
  /** Why tests may be absent from that list, such as a test file that could not be loaded. */
  problem?: string;
  /** The side on which time ran out. */
  timedOut?: 'before' | 'after';
  /** The project's files that could not be had, and that the tests therefore ran without. */
  missingFiles?: string[];
}

export type Judgement = Pick<TestResult, 'verdict' | 'reason'>;

/** What a reason calls the code without the fix, where that is a commit. */
export const PARENT = 'the parent';

export const skip = (reason: string): Judgement => ({ verdict: 'SKIP', reason });
export const fail = (reason: string): Judgement => ({ verdict: 'FAIL', reason });
export const FLIPPED: Judgement = { verdict: 'PASS', reason: FLIP_REASON };

interface Wording {
  framework: string;
  seconds?: number;
  fixName?: string;
  brokenName?: string;
}

/**
 * Judges one run of a record's tests. The verdict is PASS only if each name stands for a test that fails on the parent
 * and passes on the fix, and for none that fails on the fix.
 */
export function judgeComparison(
  { tests, problem, timedOut }: TestComparison,
  names: string[],
  { framework, seconds, fixName = 'the fix', brokenName = PARENT }: Wording,
): Judgement {
  const ranPast = (side: string): Judgement => skip(`the tests ran past ${seconds} s on ${side}`);
  if (timedOut === 'after') return ranPast(fixName);
  const groups = names.map((name) => ({ name, group: tests.filter((test) => test.names.includes(name)) }));

  // This holds whatever became of the other tests.
  const unbroken = groups.find(({ group }) => group.some(passesOnFix) && group.every(isNotFailingOnParent));
  if (unbroken) return fail(`${unbroken.name} does not fail on ${brokenName}`);

  const absent = groups.filter(({ group }) => group.length === 0).map(({ name }) => name);
  if (absent.length > 0) return skip(problem ?? `${framework} did not find ${listed(absent, { limit: 5 })}`);
  const blocked = tests.find(({ after }) => after.status === 'not-run');
  if (blocked) return skip(`${blocked.id} cannot run here: ${blocked.after.why}`);
  const failing = tests.find(({ after }) => after.status === 'failed');
  if (failing) return fail(`${failing.id} fails on ${fixName}: ${failing.after.why}`);
  // A test that is skipped here, as for an optional package, may be the one of its group that shows the defect.
  const unproven = groups.filter(({ group }) => !group.some(flips)).flatMap(({ group }) => group);
  const skipped = unproven.find(({ after }) => after.status === 'skipped');
  if (skipped) return skip(`${skipped.id} is skipped: ${skipped.after.why}`);

  if (timedOut === 'before') return ranPast(brokenName);
  const unknown = unproven.find(({ before }) => before.status === 'not-run');
  if (unknown) return skip(`${unknown.id} has no result on ${brokenName}: ${unknown.before.why}`);
  return FLIPPED;
}

function passesOnFix({ after }: ComparedTest): boolean {
  return after.status === 'passed';
}

export function flips(test: ComparedTest): boolean {
  return passesOnFix(test) && test.before.status === 'failed';
}

/** Whether a test is known not to show the defect. One that is skipped on the fix shows nothing either way. */
function isNotFailingOnParent({ before, after }: ComparedTest): boolean {
  return after.status !== 'skipped' && (before.status === 'passed' || before.status === 'skipped');
}
