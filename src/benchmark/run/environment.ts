// What a language's runner is given, and what it gives back.

import { distinct } from '../../dataset/text/order.ts';
import { listed } from '../../dataset/text/phrases.ts';
import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';

/** A project with its fix, where the tests should pass. Environments are built for it, and then serve any other tree. */
export interface Reference {
  history: ScratchHistory;
  /** The commit that gives the project its date and its version. A module on its own has none. */
  commit?: Commit;
  /** The id of the git tree. */
  tree: string;
  /** The tree that has the tests without the fix. It may need other packages, if the fix changes a lock file. */
  withoutFix: string;
  /** Every file of the tree. */
  files: string[];
  /** The files that the fix changes, apart from its tests. */
  changed: string[];
}

/** The tests to run: those in `files` that one of `names` stands for. A name may stand for several tests. */
export interface TestSelection {
  files: string[];
  names: string[];
  /** Source files to compile first, whether or not a test loads them. With no `files`, that is all that the run does. */
  mustCompile?: string[];
  /** The source files whose coverage to measure. That may change how the tests go, so such a run decides nothing. */
  measured?: string[];
  /** The ids of tests whose failure makes the rest needless. A language may run the rest anyway. */
  stopAt?: string[];
  /** Those of `names` whose tests are meant to fail, so that a language need not explain their failures. */
  mustFail?: string[];
  /** Set if the caller reads only each test's status, so that a language need not explain a failed assertion. */
  needsNoReasons?: boolean;
  /** Set if the report's `packages` are wanted. */
  namesPackages?: boolean;
  /** A limit on the run's `cpuSeconds`, which counts as one on time. A language that does not measure them ignores it. */
  cpuLimit?: number;
}

/** A line of code, or one of the ways to go on from a line. */
export interface CoveredPlace {
  file: string;
  line: number;
  hasRun: boolean;
}

/** Every place in the measured files that can run. A language may give lines alone. */
export interface Coverage {
  lines: CoveredPlace[];
  branches?: CoveredPlace[];
}

/** What was seen when a test failed. Values are written as the language would write them. */
export interface Observation {
  /** The line of the test's own body that failed. Null if the failure came before it, as in a fixture. */
  line: number | null;
  /** The error that the code raised. Null if the test's own check failed. */
  error: string | null;
  /** The values that a failing check was given. */
  compared: string[];
  parameters: Record<string, string>;
  variables: Record<string, string>;
}

export interface TestOutcome {
  /** `not-run` says nothing about the code: the test has no result, or lacked something such as a package. */
  status: 'passed' | 'failed' | 'skipped' | 'not-run';
  why: string;
  observed?: Observation;
  /** Set for a failure that the test is marked to expect, so that its framework would not report it. */
  isExpected?: true;
  /** Set if `why` lacks its details, because the selection `needsNoReasons`. */
  isUnexplained?: true;
  /** Set for a failure of the compiler. The test never ran, so it has not shown a defect. */
  isCompileError?: true;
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
  /** Set if this machine kept the tests from running whatever the code, as with a full disk. A limit is not that. */
  machineProblem?: string;
  /** The version of each package that the run loaded, if the environment's description cannot list them beforehand. */
  packages?: Record<string, string>;
  /** Set if a file of the selection's `mustCompile` does not compile. No test was run then. */
  doesNotCompile?: boolean;
  /** Absent unless the selection has `measured` files, and the language can measure them. */
  coverage?: Coverage;
  /** Set if a test of the selection's `stopAt` failed, and the later ones were left without a result. */
  stoppedEarly?: boolean;
  /** Set if the reason for an unexplained failure might show that this machine lacks something, so that the test is `not-run`. */
  mayHideLack?: boolean;
  /** The programs, modules and so on that this machine lacks, and that tests have passed without on the reference. */
  harmlessLacks?: string[];
  /** How long the run took, without its wait for a free core. */
  seconds: number;
  /** The CPU time of the tests' own process. Absent if the language does not measure it. */
  cpuSeconds?: number;
  timedOut: boolean;
  /** The end of what the run printed. */
  output: string;
}

export interface EnvironmentDescription {
  /** The language's name and version. */
  interpreter: string;
  /** The day as of which the packages were chosen, or `undated`. Null for the machine's own packages. */
  packagesDate: string | null;
  /** The version of each package, by its name: all those of a built environment, or those of the machine that the tests loaded. */
  packages: Record<string, string>;
  /** The packages that `packagesDate` does not hold for, because the day of their release is unknown. */
  undated: string[];
  /** Names what decides the packages, such as a lock file, if neither the machine nor the day does. */
  packagesFrom?: string;
}

/** Says in a few words which packages tests were run with. */
export function describePackages(environment: Omit<EnvironmentDescription, 'interpreter'>): string {
  const { packagesDate, undated, packagesFrom } = environment;
  if (packagesFrom) return `packages of ${packagesFrom}`;
  if (packagesDate === 'undated') return 'undated packages';
  const exceptions = undated.length > 0 ? ` but for ${listed(undated, { limit: 3 })}` : '';
  return packagesDate ? `packages of ${packagesDate}${exceptions}` : "the machine's own packages";
}

/** Describes an environment in full, as in "Toy 1.0, the machine's own packages (left-pad 1.3, tap 2.0)". */
export function describeEnvironment(environment: EnvironmentDescription): string {
  const versions = distinct(Object.keys(environment.packages)).map((name) => `${name} ${environment.packages[name]}`);
  return `${environment.interpreter}, ${describePackages(environment)}${versions.length > 0 ? ` (${versions.join(', ')})` : ''}`;
}

export interface TreeCheckout {
  /** The id of the git tree. */
  tree: string;
  /** An error that may be the machine's is put down to the machine on the reference, and to the code on any other tree. */
  isReference: boolean;
  /** The folder of the project's files. */
  root: string;
  /** The folder that holds `root`. It is for this checkout alone, and code in the sandbox can change it. */
  folder: string;
}

/** How to run any command in an environment, from the top of a checkout. Nothing in it comes from the reference's code. */
export interface Workspace {
  /** The arguments to put before the command. */
  launcher: string[];
  /** The files and folders that the environment is made of. */
  readable: string[];
  /** The files and folders that may hold another version of the project. */
  hidden: string[];
  env: Record<string, string>;
  /** Patterns, as in a `.gitignore`, for the caches and generated files that commands leave in the checkout. */
  leftovers: string[];
  /** Commands to show to someone who is new to the environment. */
  examples: string[];
  /** What the workspace lacks that tests have, as a clause. */
  lack?: string;
}

export interface Environment {
  description: EnvironmentDescription;
  /** Whatever decides how tests go and is not in the description, such as the machine's packages. Only its JSON counts. */
  fingerprint?: unknown;
  /** Takes in the report of a run that an earlier command made, where later runs depend on what it showed. */
  learn?(report: TestReport): void;
  /** `seed` decides what the language otherwise leaves to chance, such as the order of a set. `seconds` replaces the usual time limit. */
  run(checkout: TreeCheckout, tests: TestSelection, seed: number, seconds?: number): Promise<TestReport>;
  /** Describes how to run commands on a checkout of a git tree. */
  workspace(tree: string): Promise<Workspace>;
}

export interface TreeReport extends TestReport {
  /** The project's files that could not be had, and that the tests therefore ran without. */
  missingFiles: string[];
}

export interface RunOptions extends Partial<Pick<TreeCheckout, 'isReference'>> {
  /** Replaces the usual time limit. */
  seconds?: number;
  /** Set if the run is of the record's own code and tests, so that an earlier command's report of it will do. */
  isReusable?: boolean;
}

/** Puts something around each run in an environment. It is called for each environment of a search, in their order. */
export type WrapRuns = (run: Prepared['run'], environment: Environment) => Prepared['run'];

/** An environment that has been tried on the reference. */
export interface Prepared {
  environment: EnvironmentDescription;
  /** How the tests went on the reference. */
  control: TreeReport;
  /** Set if a later environment is nearer to the commit's day. A failure here stands only if that one can be built. */
  isProvisional?: boolean;
  workspace: Environment['workspace'];
  /** Runs any tests on any git tree of the reference's history, in a checkout of its own. */
  run(tree: string, tests: TestSelection, seed?: number, options?: RunOptions): Promise<TreeReport>;
}

/** Runs the tests on the reference, in an environment that a language proposes. */
export type TryOut = (environment: Environment) => Promise<Prepared>;

/** Why an environment of the commit's day could not be built. After one, a failure says nothing of the record. */
export interface Obstacle {
  obstacle: string;
}

export interface TestRunner {
  /**
   * Offers environments, cheapest first, each as `tryOut` returns it. Each is built only when it is asked for, and what
   * comes next may depend on the last one's `control`.
   */
  environments(reference: Reference, tryOut: TryOut): AsyncIterable<Prepared | Obstacle>;
  close(): Promise<void>;
}
