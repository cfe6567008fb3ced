import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { deleteFolder } from '../sandbox/files.ts';
import type {
  Checkout,
  Environment,
  EnvironmentDescription,
  Obstacle,
  Outcome,
  Pair,
  Selection,
  Side,
} from './adapter.ts';
import type { Runner } from './runner.ts';

export interface PairedTest extends Record<Side, Outcome> {
  id: string;
  file: string;
  /** The names in the selection that stand for this test. */
  names: string[];
}

export interface PairResult {
  /** The tests that were found after the fix. */
  tests: PairedTest[];
  /** Why tests may be absent from that list, such as a test file that could not be loaded. */
  problem?: string;
  /** The side on which time ran out. */
  timedOut?: Side;
  /** The project's files that the clone lacks, and that the tests therefore ran without. */
  missingFiles: string[];
}

/** The result of a pair's tests in one environment. */
export interface PairRun extends PairResult {
  environment: EnvironmentDescription;
  /** Runs tests again in the same environment. It may be called until the next run is asked for. */
  repeat(selection: Selection, seed: number): Promise<PairResult>;
}

/**
 * Runs tests on both trees of a pair, in one environment after another. The caller judges each run, and stops asking
 * once it has its answer.
 */
export async function* runPair(
  { adapter, scratch }: Runner,
  pair: Pair,
  selection: Selection,
): AsyncIterable<PairRun | Obstacle> {
  for await (const environment of adapter.environments(pair)) {
    if ('obstacle' in environment) {
      yield environment;
      continue;
    }
    const folder = await mkdtemp(join(scratch, 'pair-'));
    try {
      const repeat = bothSides(pair, environment, folder);
      const result = await repeat(selection, 0);
      yield { ...result, environment: environment.description, repeat };
      // Code that loops before the fix would do so in every environment.
      if (result.timedOut === 'before') return;
    } finally {
      await deleteFolder(folder);
    }
  }
}

/** Returns a function that runs tests after the fix, and then before it. Each tree is checked out once. */
function bothSides(pair: Pair, environment: Environment, parent: string): PairRun['repeat'] {
  const checkouts = new Map<Side, Checkout>();
  const missingFiles: string[] = [];
  const checkOut = async (side: Side): Promise<Checkout> => {
    const checkout = { side, id: pair[side], folder: join(parent, side), tree: join(parent, side, 'tree') };
    if (!checkouts.has(side)) missingFiles.push(...(await pair.history.checkOut(pair[side], checkout.tree)));
    checkouts.set(side, checkout);
    return checkout;
  };

  return async (selection, seed) => {
    const after = await environment.run(await checkOut('after'), selection, seed);
    const hasPass = after.tests.some(({ status }) => status === 'passed') && !after.timedOut;
    const before = hasPass ? await environment.run(await checkOut('before'), selection, seed) : undefined;
    const reported = new Map(before?.tests.map((test) => [test.id, test]));
    const absent: Outcome = { status: 'not-run', why: before?.problem ?? 'it was not found' };
    return {
      tests: after.tests.map(({ id, file, names, ...outcome }) => {
        const { status, why } = reported.get(id) ?? before?.unloaded.get(file) ?? absent;
        return { id, file, names, after: outcome, before: { status, why } };
      }),
      problem: after.problem,
      timedOut: (after.timedOut && 'after') || (before?.timedOut && 'before') || undefined,
      missingFiles,
    };
  };
}
