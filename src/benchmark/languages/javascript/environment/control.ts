// Reads how the tests went on the fix, to decide what environment to offer next.

import type { TestReport } from '../../../run/environment.ts';
import { NEEDS_NETWORK } from '../../toolchain/machine-causes.ts';
import { isNeverRun } from '../frameworks/choose.ts';

/** How Node, the bundlers and the frameworks say that a module or a command is missing. */
const MISSING =
  /(Cannot|Could not|Can't|Failed to|Unable to) (find|locate|resolve|load)|MODULE_NOT_FOUND|MISSING DEPENDENCY|not (be )?found|not installed/i;

/** Whether the tests went wrong in a way that no other Node or packages would change. */
export function isFinal(report: TestReport): boolean {
  const reasons = reasonsOf(report);
  const isHopeless = (why: string): boolean => why.startsWith(NEEDS_NETWORK) || isNeverRun(why);
  return report.timedOut || (reasons.length > 0 && reasons.every(isHopeless));
}

/** Whether a run lacked a module, or names one of the `suspects`: packages that were left out or not set up. */
export function lacksPackage(report: TestReport, suspects: string[]): boolean {
  const said = saidBy(report);
  const words = new Set(said.split(/[^\w@/.-]+/).flatMap((word) => [word, ...word.split('/')]));
  return MISSING.test(said) || suspects.some((name) => words.has(name));
}

/** Whether a run lacked a module, or went wrong at all in a project that has committed a build. */
export function lacksBuild(report: TestReport, hasCommittedBuild: boolean): boolean {
  return MISSING.test(saidBy(report)) || (hasCommittedBuild && reasonsOf(report).length > 0);
}

function reasonsOf({ tests, unloaded, problem }: TestReport): string[] {
  const failed = [...tests, ...unloaded.values()].filter(({ status }) => status === 'failed' || status === 'not-run');
  return [...failed.map(({ why }) => why), ...(problem === undefined ? [] : [problem])];
}

/** If no test was found, the framework may not have started, and only its output says why. */
function saidBy(report: TestReport): string {
  return [...reasonsOf(report), report.tests.length === 0 ? report.output : ''].join('\n');
}
