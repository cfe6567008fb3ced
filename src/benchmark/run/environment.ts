// What the runner needs to know about a language. `python/adapter.ts` is one implementation.

import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';

export type Side = 'before' | 'after';

/** A project's files before and after a fix, as the ids of two git trees. Both trees have the fix's tests. */
export interface Pair extends Record<Side, string> {
  history: ScratchHistory;
  /** The commit that gives the pair its date and its version. */
  commit: Commit;
  /** Every file of the `after` tree. */
  files: string[];
  /** The files in which the trees differ. */
  changed: string[];
}

/** The tests to run: those in `files` that one of `names` stands for. A name may stand for several tests. */
export interface TestSelection {
  files: string[];
  names: string[];
}

export interface TestOutcome {
  /** `not-run` says nothing about the code: the test has no result, or lacked something such as a package. */
  status: 'passed' | 'failed' | 'skipped' | 'not-run';
  why: string;
}

export interface ReportedTest extends TestOutcome {
  id: string;
  file: string;
  /** The names in the selection that stand for this test. */
  names: string[];
}

/** What came of running tests on one tree. */
export interface TestReport {
  tests: ReportedTest[];
  /** For each test file that could not be loaded, the outcome that holds for every test in it. */
  unloaded: Map<string, TestOutcome>;
  /** Why tests may be absent from the list, such as a run that stopped early. */
  problem?: string;
  /** Whether the machine caused `problem`, as with a full disk or a limit, rather than the code. */
  isTemporary?: boolean;
  timedOut: boolean;
}

export interface EnvironmentDescription {
  /** Such as `Python 3.8.18`. */
  interpreter: string;
  /** The day as of which the packages were chosen, or `undated`. Null for the machine's own packages. */
  packagesDate: string | null;
  /** The version of each package, by its name. */
  packages: Record<string, string>;
  /** The packages that `packagesDate` does not hold for, because the day of their release is unknown. */
  undated: string[];
}

export interface TreeCheckout {
  /** A tree that has only a part of the fix counts as `before`: an error in it is a failure of the code. */
  side: Side;
  /** The id of the git tree. */
  id: string;
  /** The folder of the project's files. */
  tree: string;
  /** The folder that holds `tree`. It is for this checkout alone, and code in the sandbox can change it. */
  folder: string;
}

export interface Environment {
  description: EnvironmentDescription;
  /** `seed` decides what the language otherwise leaves to chance, such as the order of a set. */
  run(checkout: TreeCheckout, selection: TestSelection, seed: number): Promise<TestReport>;
}

/** Why an environment of the commit's day could not be built. After one, a failure says nothing of the record. */
export interface Obstacle {
  obstacle: string;
}

export interface Adapter {
  /** Given all of a tree's files, returns a test of whether a path is part of the tests, their fixtures or their data. */
  testPaths(files: string[]): (path: string) => boolean;
  /** Whether a path is a file that defines tests. */
  isTestFile(path: string): boolean;
  /** Whether the text of a file that `isTestFile` accepts has tests. A package's own code may have such a name. */
  definesTests(text: string): boolean;
  /** Rewrites a test's name, in any usual notation, as the runner takes it. `files` are the tree's, likeliest first. */
  idOfTest(name: string, files: string[]): string;
  /** The file that a test's name points to, or undefined if the name does not say. */
  fileOfTest(name: string): string | undefined;
  /**
   * Offers environments for a pair, cheapest first. Each is built only when it is asked for, and what comes next may
   * depend on how the last one's tests went.
   */
  environments(pair: Pair): AsyncIterable<Environment | Obstacle>;
  close(): Promise<void>;
}
