// Judges the runs of a candidate's tests: steps 3 and 4 of mining.

import { distinct } from '../model/order.ts';
import type { EnvironmentDescription, Pair, Selection } from '../runner/adapter.ts';
import { type PairedTest, type PairResult, type PairRun, runPair } from '../runner/run-pair.ts';
import type { Runner } from '../runner/runner.ts';
import type { Outcome } from './outcome.ts';

export interface Flips {
  /** The ids of the tests that failed before the fix and passed after it, in every run. */
  tests: string[];
  isFeature: boolean;
  environment: EnvironmentDescription;
}

export interface FlipSearch {
  selection: Selection;
  isWanted(id: string): boolean;
  /** Whether a failure before the fix is only for a name or a keyword that the fix adds. */
  lacksName(why: string): boolean;
  keepsFeatures: boolean;
}

export type Dropped = Pick<Outcome, 'outcome' | 'reason' | 'isSettled'>;

/** The hash seeds of the runs after the first, whose seed is 0. */
const FURTHER_SEEDS = [1, 2];
export const RUNS = 1 + FURTHER_SEEDS.length;

/** Finds the tests that flip, in the first environment in which any does. Otherwise says why the commit is dropped. */
export async function findFlips(runner: Runner, pair: Pair, search: FlipSearch): Promise<Flips | Dropped> {
  let noFlip: string | undefined;
  let cannotRun: string | undefined;
  let isSettled = true;
  for await (const run of runPair(runner, pair, search.selection)) {
    if ('obstacle' in run) {
      cannotRun = run.obstacle;
      isSettled &&= !run.isTemporary;
      continue;
    }
    const missing = run.missingFiles.find((path) => pair.changed.includes(path));
    if (missing !== undefined) return { outcome: 'error', reason: `the clone lacks the contents of ${missing}` };
    const tests = run.tests.filter(({ id }) => search.isWanted(id));
    // Leaving the loop deletes the checkouts, so the repeats are awaited here.
    if (tests.some(flips)) return await confirm(run, tests.filter(flips), search);

    const unrun = tests.map(whyUnrun).find(Boolean);
    if (tests.length === 0 || unrun) cannotRun = unrun ?? whyNoTests(run);
    else
      noFlip = tests.some(({ after }) => after.status === 'failed')
        ? 'they fail on the fix'
        : 'they pass on the parent';
  }
  if (noFlip) return { outcome: 'no-flip', reason: noFlip, isSettled };
  return {
    outcome: 'cannot-run',
    reason: cannotRun ?? 'no Python here has pytest',
    isSettled: isSettled && cannotRun !== undefined,
  };
}

/** Runs the tests that flipped again, and keeps those that flip every time. */
async function confirm(run: PairRun, flipped: PairedTest[], search: FlipSearch): Promise<Flips | Dropped> {
  let tests = flipped;
  const isFeature = (): boolean => tests.every(({ before }) => search.lacksName(before.why));
  const isUnwanted = (): boolean => tests.length === 0 || (isFeature() && !search.keepsFeatures);
  for (const seed of FURTHER_SEEDS) {
    if (isUnwanted()) break;
    const selection = { files: distinct(tests.map(({ file }) => file)), names: tests.map(({ id }) => id) };
    const again = new Set((await run.repeat(selection, seed)).tests.filter(flips).map(({ id }) => id));
    tests = tests.filter(({ id }) => again.has(id));
  }
  if (tests.length === 0) return { outcome: 'flaky', isSettled: true };
  if (isUnwanted()) return { outcome: 'feature', reason: tests[0]?.before.why, isSettled: true };
  return { tests: [...new Set(tests.map(({ id }) => id))], isFeature: isFeature(), environment: run.environment };
}

function flips({ before, after }: PairedTest): boolean {
  return before.status === 'failed' && after.status === 'passed';
}

function whyUnrun({ id, before, after }: PairedTest): string | undefined {
  if (after.status === 'not-run' || after.status === 'skipped') return `${id}: ${after.why}`;
  return after.status === 'passed' && before.status === 'not-run' ? `${id}, on the parent: ${before.why}` : undefined;
}

function whyNoTests({ problem }: PairResult): string {
  return problem ?? 'none of the new tests is collected';
}
