// The rule by which a test notices faulty code, for both `mutate` and the grading of suites.

import type { ReportedTest, TestReport } from '../run/environment.ts';
import { outcomesIn } from '../run/outcomes.ts';

const CPU_FACTOR = 4;
const LEAST_CPU_SECONDS = 2;

/**
 * Picks the tests that fail in a run on faulty code, each with its outcome there. They all passed on the fixed code. An
 * expected failure does not count. A run that crashes or hangs fails the test that was under way, whose status stays `not-run`.
 */
export function failuresIn(report: TestReport, tests: ReportedTest[]): ReportedTest[] {
  const outcomeOf = outcomesIn(report);
  const results = tests.map(({ id, file, names }) => ({ id, file, names, ...outcomeOf({ id, file }) }));
  const failed = results.filter(({ status, isExpected }) => status === 'failed' && !isExpected);
  const underWay = hasStopped(report) && results.find(({ status }) => status === 'not-run');
  return underWay ? [...failed, underWay] : failed;
}

/** Returns the CPU time after which a mutant counts as endless, given a run of its tests on the fixed code. */
export function mutantCpuLimit({ cpuSeconds }: Pick<TestReport, 'cpuSeconds'>): number | undefined {
  return cpuSeconds === undefined ? undefined : Math.max(LEAST_CPU_SECONDS, CPU_FACTOR * cpuSeconds);
}

/** Whether a run ended early. A file that could not be loaded is a `problem` too, but has an outcome of its own. */
export function hasStopped({ problem, unloaded, timedOut }: TestReport): boolean {
  return timedOut || (problem !== undefined && unloaded.size === 0);
}
