// Reads how the tests went on the fix, to decide what environment to offer next.

import type { TestReport } from '../../run/environment.ts';
import { NEEDS_NETWORK } from '../toolchain/machine-causes.ts';
import { NETWORK_ERROR } from './failure-outcome.ts';

/** Every reason that a run gave for a test not passing. */
export function failureReasons({ tests, problem = '' }: TestReport): string {
  return [problem, ...tests.map(({ why }) => why)].join('\n');
}

/** Whether something went wrong, other than a test being skipped. */
export function hasFailure({ tests, problem }: TestReport): boolean {
  return problem !== undefined || tests.some(({ status }) => status === 'failed' || status === 'not-run');
}

/** Whether the tests were found, and each either passed or failed. */
export function hasRunAll({ tests }: TestReport): boolean {
  return tests.length > 0 && tests.every(({ status }) => status === 'passed' || status === 'failed');
}

/** Whether a run suggests that a package or a plugin is missing. */
export function lacksPackage(report: TestReport): boolean {
  const isSkipped = [...report.tests, ...report.unloaded.values()].some(({ status }) => status === 'skipped');
  return isSkipped || /import|module|plugin|install|not ?found|unrecognized|unknown/i.test(failureReasons(report));
}

/** Whether a run without plugins went wrong in a way that they might change. */
export function mayNeedPlugin(report: TestReport): boolean {
  return !hasPassed(report) && !/ImportError|ModuleNotFoundError|SyntaxError/.test(failureReasons(report));
}

/** Whether the tests passed, or went wrong in a way that no other packages would change. */
export function isFinal(report: TestReport): boolean {
  const { tests, problem = '', timedOut } = report;
  const isOnlyNetwork = tests.every(({ status, why }) => status === 'passed' || why.startsWith(NEEDS_NETWORK));
  return timedOut || (tests.length > 0 ? isOnlyNetwork : NETWORK_ERROR.test(problem));
}

function hasPassed({ tests, unloaded }: TestReport): boolean {
  return tests.length > 0 && unloaded.size === 0 && tests.every(({ status }) => status === 'passed');
}
