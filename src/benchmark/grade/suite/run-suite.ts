// Runs a suite of tests on the fixed code, and then on faulty code: the bug, or a mutant.

import { isUtf8 } from 'node:buffer';
import type { Prepared, ReportedTest, RunOptions, TestReport, TestSelection } from '../../run/environment.ts';
import type { FixTrees } from '../../run/fix-trees.ts';
import { SEEDS } from '../../run/flip-rule.ts';
import { isWrittenIn } from '../../run/language.ts';
import { outcomesIn } from '../../run/outcomes.ts';
import { hasPassed, selectionOf } from '../../verify/control.ts';
import { failuresIn, hasStopped, mutantCpuLimit } from '../../verify/failures.ts';

export interface Suite extends Pick<RunOptions, 'isReusable'> {
  /** The fixed code with the suite's files. */
  tree: string;
  selection: TestSelection;
  /** Whether a test that the selection finds is the suite's, and not one that the project had. */
  isOwn(test: ReportedTest): boolean | Promise<boolean>;
}

/** A suite that has passed on the fixed code. Its selection has exactly the tests that passed. */
export interface PassingSuite extends Omit<Suite, 'isOwn'>, Pick<TestReport, 'seconds' | 'cpuSeconds'> {
  passed: ReportedTest[];
}

/** Why a suite catches nothing. */
export interface Refusal {
  reason: string;
  failedTest?: string;
}

/** Faulty code: the fixed code with these files as they are in `tree`. */
export interface Fault {
  tree: string;
  paths: string[];
  /** Set for a mutant, which no test kills unless it compiles. */
  mustCompile?: string[];
}

/** Thrown when this machine kept tests from running, which says nothing of them. */
export class MachineProblem extends Error {}

/**
 * In the run of this number, each version of the code has the other in its comments. A test that reads the code's text,
 * and not its behaviour, then goes the other way.
 */
export const COMMENTED_RUN = 1;

export class SuiteRunner {
  readonly #prepared: Prepared;
  readonly #fix: FixTrees;
  readonly #bug: Fault;
  /** The last run. */
  report: TestReport | undefined;

  constructor(prepared: Prepared, fix: FixTrees, bug: Fault) {
    this.#prepared = prepared;
    this.#fix = fix;
    this.#bug = bug;
  }

  /** Runs a suite on the fixed code for the first time. */
  async onFixedCode({ tree, selection, isOwn, isReusable }: Suite): Promise<PassingSuite | Refusal> {
    if (selection.files.length === 0) return { reason: 'it adds no test' };
    const report = await this.#run(tree, selection, 0, { isReference: true, isReusable });
    const own: ReportedTest[] = [];
    for (const test of report.tests) if (await isOwn(test)) own.push(test);

    const unloaded = [...report.unloaded].find(([, { status }]) => status !== 'skipped');
    if (unloaded) return { reason: `${unloaded[0]} cannot be loaded: ${unloaded[1].why}` };
    const failed = own.find(({ status }) => status === 'failed' || status === 'not-run');
    if (failed) return { reason: `${failed.id} fails on the fixed code: ${failed.why}`, failedTest: failed.id };
    if (hasStopped(report)) return { reason: `on the fixed code, ${report.problem}` };
    const passed = own.filter(hasPassed);
    const { seconds, cpuSeconds } = report;
    if (passed.length > 0)
      return { tree, selection: selectionOf(passed, selection.files), isReusable, passed, seconds, cpuSeconds };
    const isSkipped = own.length + report.unloaded.size > 0;
    return { reason: isSkipped ? 'each of its tests is skipped, or is expected to fail' : 'it adds no test' };
  }

  /** Runs a suite on the fixed code again, once for each of the numbers in `runs`. Says why, if it does not always pass. */
  async repeatOnFixedCode(
    { tree, selection, passed, isReusable }: PassingSuite,
    runs: number[],
  ): Promise<Refusal | undefined> {
    for (const run of runs) {
      const code = run === COMMENTED_RUN ? await this.#withComments(tree, this.#bug) : tree;
      const outcomeOf = outcomesIn(await this.#run(code, selection, run, { isReference: true, isReusable }));
      const failed = passed.find((test) => !hasPassed(outcomeOf(test)));
      if (!failed) continue;
      const cause = run === COMMENTED_RUN ? "is flaky, or reads the code's text" : 'is flaky';
      return { reason: `${failed.id} ${cause}: ${outcomeOf(failed).why}`, failedTest: failed.id };
    }
    return undefined;
  }

  /**
   * Lists the tests that fail on faulty code in every one of `runs`. Each run has `seconds`, or ten times as long as on
   * the fixed code if that is more. A mutant also has a limit on its CPU time.
   */
  async failuresOn(fault: Fault, suite: PassingSuite, runs: number[], seconds: number): Promise<ReportedTest[]> {
    const tree = await this.#fix.reference.history.overlay(suite.tree, fault.tree, fault.paths);
    const { isReusable } = suite;
    const limit = { isReference: false, isReusable, seconds: Math.max(seconds, Math.ceil(10 * suite.seconds)) };
    const { mustCompile } = fault;
    const selection = { ...suite.selection, mustCompile, cpuLimit: mustCompile && mutantCpuLimit(suite) };
    let failed = suite.passed;
    for (const run of runs) {
      if (failed.length === 0) break;
      const code = run === COMMENTED_RUN ? await this.#withComments(tree, { ...fault, tree: suite.tree }) : tree;
      const report = await this.#run(code, selection, run, limit);
      failed = report.doesNotCompile ? [] : failuresIn(report, failed);
    }
    return failed;
  }

  async #run(tree: string, tests: TestSelection, run: number, options: RunOptions): Promise<TestReport> {
    this.report = await this.#prepared.run(tree, tests, SEEDS[run % SEEDS.length], options);
    if (this.report.machineProblem) throw new MachineProblem(this.report.machineProblem);
    return this.report;
  }

  /** Adds the other version of each source file to a tree, as comments. */
  async #withComments(tree: string, other: Fault): Promise<string> {
    const { language, reference } = this.#fix;
    const { withCommentedCopy } = await language.reader();
    let commented = tree;
    for (const path of other.paths.filter((each) => isWrittenIn(language, each))) {
      const [text, copy] = await Promise.all([tree, other.tree].map((each) => reference.history.file(each, path)));
      if (text && copy && isUtf8(text) && isUtf8(copy))
        commented = await reference.history.withFile(commented, path, withCommentedCopy(String(text), String(copy)));
    }
    return commented;
  }
}
