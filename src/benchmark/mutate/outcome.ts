import type { ReportedTest } from '../run/environment.ts';

export type MutantOutcome =
  /** The mutant is killed if one of these tests turns out to count. */
  | { status: 'failed'; tests: ReportedTest[] }
  | { status: 'survived' }
  | { status: 'does-not-compile' }
  /** The mutant made the tests need something that this machine lacks. */
  | { status: 'no-result'; reason: string }
  /** This machine could not have run the tests on any code, as with a full disk. */
  | { status: 'machine-problem'; reason: string };

/** A mutant's tree, and the files in which it differs from the fixed code. */
export interface MutantTree {
  tree: string;
  paths: string[];
}

export interface TriedMutant extends MutantTree {
  outcome: MutantOutcome;
}

export type RunMutant = (mutant: MutantTree) => Promise<MutantOutcome>;

/** Returns why this machine could not run one of the mutants, if it could not. No further mutant is then worth a run. */
export function machineProblemIn(mutants: TriedMutant[]): string | undefined {
  return mutants.flatMap(({ outcome }) => (outcome.status === 'machine-problem' ? [outcome.reason] : [])).at(-1);
}
