// Decides which tests' failures kill a mutant. That takes several runs on the fix, so it waits until all of a record's
// mutants have run, and is then done for their failed tests together.

import { distinct } from '../../dataset/text/order.ts';
import type { ReportedTest, TestSelection } from '../run/environment.ts';
import { type Control, passingBefore } from '../verify/control.ts';
import { flakyTests } from '../verify/flaky-tests.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import { type MutantOutcome, machineProblemIn, type RunMutant, type TriedMutant } from './outcome.ts';

/** A test is repeated this often on the fix before its kills count. */
const FLAKY_RUNS = 6;
/** Once a test has been rejected, this many of each mutant's failures are checked at a time. Until then, one is. */
const BATCH_SIZE = 10;

export class KillingTests {
  readonly #trees: RecordTrees;
  readonly #control: Control;
  readonly #accepted = new Set<string>();
  readonly #rejected = new Set<string>();
  /** The tests that must keep passing, in groups that are run together. */
  readonly #others: { ids: Set<string>; context: TestSelection }[] = [];

  constructor(trees: RecordTrees, control: Control) {
    this.#trees = trees;
    this.#control = control;
  }

  /** Adds tests besides the record's own. They pass on the fix in a run of `context`. */
  addOthers(tests: ReportedTest[], context: TestSelection): void {
    this.#others.push({ ids: new Set(tests.map(({ id }) => id)), context });
  }

  mayCount({ id }: ReportedTest): boolean {
    return !this.#rejected.has(id);
  }

  killerIn(outcome: MutantOutcome): ReportedTest | undefined {
    return failedIn(outcome).find(({ id }) => this.#accepted.has(id));
  }

  /** Nearly every test counts, so a run stops at any failure. If one has not, only those that do are worth a stop. */
  worthStoppingAt(tests: ReportedTest[]): string[] {
    return tests.map(({ id }) => id).filter((id) => this.#rejected.size === 0 || this.#accepted.has(id));
  }

  /** Goes on until each mutant that failed tests has a killer. One whose failures are all rejected is run again, for a new outcome. */
  async settle(mutants: TriedMutant[], run: RunMutant): Promise<void> {
    const unsettled = (): TriedMutant[] =>
      mutants.filter(({ outcome }) => outcome.status === 'failed' && !this.killerIn(outcome));
    while (unsettled().length > 0 && machineProblemIn(mutants) === undefined) {
      await this.#check(unsettled().map(({ outcome }) => failedIn(outcome)));
      for (const mutant of unsettled())
        if (!failedIn(mutant.outcome).some((test) => this.mayCount(test))) mutant.outcome = await run(mutant);
    }
  }

  /** Takes each mutant's failed tests, and accepts or rejects the first of those that may count. */
  async #check(failures: ReportedTest[][]): Promise<void> {
    const { fix, passToPass } = this.#trees;
    const { prepared, selection } = this.#control;
    const count = this.#rejected.size === 0 ? 1 : BATCH_SIZE;
    const firsts = failures.flatMap((failed) => failed.filter((test) => this.mayCount(test)).slice(0, count));
    const asked = [...new Map(firsts.map((test) => [test.id, test])).values()];

    // A test that only the fix makes pass, and that the record does not list, is no part of the task.
    for (const { ids, context } of passToPass ? [] : this.#others) {
      const unlisted = asked.filter(({ id }) => ids.has(id));
      const passing = unlisted.length > 0 ? await passingBefore(prepared, fix.broken, unlisted, context) : [];
      for (const test of unlisted) if (!passing.includes(test)) this.#rejected.add(test.id);
    }

    const rest = asked.filter((test) => this.mayCount(test));
    if (rest.length === 0) return;
    const contexts = [selection, ...this.#others.map(({ context }) => context)];
    const context = {
      files: [...new Set(contexts.flatMap(({ files }) => files))],
      names: distinct(contexts.flatMap(({ names }) => names)),
    };
    const flaky = await flakyTests(prepared, fix.reference.tree, rest, { context, runs: FLAKY_RUNS });
    for (const test of rest) (flaky.includes(test) ? this.#rejected : this.#accepted).add(test.id);
  }
}

function failedIn(outcome: MutantOutcome): ReportedTest[] {
  return outcome.status === 'failed' ? outcome.tests : [];
}
