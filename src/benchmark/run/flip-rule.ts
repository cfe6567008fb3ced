// The rule by which tests flip, for both `mine` and `verify`. `findFlip` looks for an environment in which they fail on
// the parent and pass on the fix. `confirmFlip` then holds them to the record's own code, and to other hash seeds.

import type { EnvironmentDescription, Pair, Side, TestOutcome, TestReport, TestSelection } from './environment.ts';
import { type Prepared, prepare } from './prepare.ts';
import type { Runner } from './runner.ts';
import { FLIPPED, fail, flips, type Judgement, judge, type PairedTest, type PairResult, skip } from './verdict.ts';

/** The hash seeds under which tests must flip. */
export const SEEDS = [0, 1, 2] as const;
const [FIRST_SEED] = SEEDS;

/** The verdict on one run of the tests on the fix and on its parent. */
export interface Attempt extends Judgement {
  pair: Pair;
  prepared: Prepared;
  result: PairResult;
}

export interface Confirmation extends Judgement {
  /** Each test, with the first outcome on either side that speaks against its flip. */
  tests: PairedTest[];
  /** Set if the tests pass on the whole fix, but not with the record's own code alone. */
  needsMoreCode?: boolean;
}

/**
 * Runs tests in one environment after another, until `judgeRun` gives PASS. Otherwise returns the verdict that best
 * stands for the record, which is a bare SKIP if nothing could be run.
 */
export async function findFlip(
  runner: Runner,
  pair: Pair,
  selection: TestSelection,
  judgeRun: (result: PairResult) => Judgement,
): Promise<Attempt | Judgement> {
  const attempts: Attempt[] = [];
  let obstacle: string | undefined;
  for await (const prepared of prepare(runner, pair)) {
    if ('obstacle' in prepared) {
      obstacle ??= prepared.obstacle;
      continue;
    }
    const result = await runBothSides(prepared, pair, selection);
    const attempt = { ...unlessIncomplete(judgeRun(result), result, pair), pair, prepared, result };
    if (attempt.verdict === 'PASS') return attempt;
    attempts.push(isOfItsDay(prepared.environment) ? despite(obstacle, attempt) : attempt);
    // Code that loops before the fix would do so in every environment.
    if (result.timedOut === 'before') break;
  }

  const ofItsDay = furthest(attempts.filter(({ prepared }) => isOfItsDay(prepared.environment)));
  const onMachine = furthest(attempts.filter(({ prepared }) => !isOfItsDay(prepared.environment)));
  if (ofItsDay && (!onMachine || ofItsDay.verdict === 'FAIL' || progress(ofItsDay) >= progress(onMachine)))
    return ofItsDay;
  return despite(obstacle ?? ofItsDay?.reason, onMachine ?? skip('no Python here has pytest'));
}

/**
 * Runs the tests of a flip again: under every seed they must fail on the parent, and pass on `ownTree`, which is the
 * parent with the record's own code. No other environment is tried, since each would be another chance for a flaky test.
 */
export async function confirmFlip(
  { pair, prepared, result }: Attempt,
  { files, names }: TestSelection,
  ownTree: string,
): Promise<Confirmation> {
  let { tests } = result;
  if (pair.before === pair.after)
    return { ...fail('the fix changes nothing but tests, so they failed on the parent by chance'), tests };
  const isWholeFix = ownTree === pair.after;
  const fixName = isWholeFix ? 'the fix' : "the parent with the record's own code";
  const selection = { files, names: tests.map(({ id }) => id) };
  const runs = SEEDS.flatMap((seed): { seed: number; side: Side }[] => {
    if (seed === FIRST_SEED) return isWholeFix ? [] : [{ seed, side: 'after' }];
    return [
      { seed, side: 'after' },
      { seed, side: 'before' },
    ];
  });

  for (const { seed, side } of runs) {
    const id = side === 'after' ? ownTree : pair.before;
    const report = await prepared.run({ id, side: id === pair.after ? 'after' : 'before' }, selection, seed);
    // The whole fix has just passed here, so code that stops the tests from being found has failed them.
    const ifAbsent = seed === FIRST_SEED && !report.isTemporary && !report.timedOut ? 'failed' : 'not-run';
    const expected = side === 'after' ? 'passed' : 'failed';
    tests = tests.map((test) =>
      test[side].status === expected ? { ...test, [side]: outcomeIn(report, test, ifAbsent) } : test,
    );
    const { verdict, reason } = judge({ tests }, names, { fixName });
    if (verdict === 'PASS') continue;
    if (seed === FIRST_SEED) return { verdict, reason, tests, needsMoreCode: true };
    return { verdict, reason: `in a further run, under hash seed ${seed}, ${reason}`, tests };
  }
  return { ...FLIPPED, tests };
}

/** Runs tests on the fix and then, if any passes, on the parent. */
async function runBothSides(prepared: Prepared, pair: Pair, selection: TestSelection): Promise<PairResult> {
  const after = await prepared.run({ id: pair.after, side: 'after' }, selection, FIRST_SEED);
  const hasPass = after.tests.some(({ status }) => status === 'passed') && !after.timedOut;
  const found = { files: selection.files, names: after.tests.map(({ id }) => id) };
  const before = hasPass ? await prepared.run({ id: pair.before, side: 'before' }, found, FIRST_SEED) : undefined;
  return {
    tests: after.tests.map(({ id, file, names, status, why }) => ({
      ...{ id, file, names, after: { status, why } },
      before: outcomeIn(before, { id, file }, 'not-run'),
    })),
    problem: after.problem,
    timedOut: (after.timedOut && 'after') || (before?.timedOut && 'before') || undefined,
    missingFiles: [...after.missingFiles, ...(before?.missingFiles ?? [])],
  };
}

/** Looks up a test of an earlier run. Its id may differ in this one, as when a parameter holds the time of day. */
function outcomeIn(
  report: TestReport | undefined,
  { id, file }: Pick<PairedTest, 'id' | 'file'>,
  ifAbsent: TestOutcome['status'],
): TestOutcome {
  const named = report?.tests.filter(({ names }) => names.includes(id)) ?? [];
  const { status, why } = named.find((test) => test.id === id) ??
    named.find(({ status }) => status === 'failed') ??
    named[0] ??
    report?.unloaded.get(file) ?? { status: ifAbsent, why: report?.problem ?? 'it was not found' };
  return { status, why };
}

/**
 * A file that could not be had may be the cause of any FAIL or SKIP. It may be the cause of a PASS if the fix changes
 * it, or if the failure on the parent names it.
 */
function unlessIncomplete(judged: Judgement, { tests, missingFiles = [] }: PairResult, pair: Pair): Judgement {
  const mayCauseFlip = (path: string): boolean =>
    pair.changed.includes(path) || tests.some((test) => flips(test) && test.before.why.includes(path));
  const missing =
    judged.verdict === 'PASS'
      ? missingFiles.find(mayCauseFlip)
      : (missingFiles.find((path) => judged.reason.includes(path)) ?? missingFiles[0]);
  if (missing === undefined) return judged;
  return skip(pair.history.whyMissing(missing) + (judged.verdict === 'PASS' ? '' : `, and ${judged.reason}`));
}

/** A failure says nothing of a record if the environment that it should have had could not be built. */
function despite<Judged extends Judgement>(obstacle: string | undefined, judged: Judged): Judged {
  if (obstacle === undefined) return judged;
  return { ...judged, ...skip(`${judged.reason}. In an environment of its day, ${obstacle}`) };
}

function isOfItsDay({ packagesDate }: EnvironmentDescription): boolean {
  return packagesDate !== null;
}

/** How far a run got: the tests that it found, plus those that passed on the fix. */
function progress({ result: { tests } }: Attempt): number {
  return tests.length + tests.filter(({ after }) => after.status === 'passed').length;
}

/** Picks the first of the runs that got furthest. A FAIL counts before a SKIP that got as far. */
function furthest(attempts: Attempt[]): Attempt | undefined {
  const rank = (attempt: Attempt): number => 2 * progress(attempt) + Number(attempt.verdict === 'FAIL');
  return attempts.toSorted((a, b) => rank(b) - rank(a))[0];
}
