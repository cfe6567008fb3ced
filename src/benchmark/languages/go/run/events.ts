// Reads what `test2json` reports of one process. The tested code prints to the same stream, and may end the process.

import * as z from 'zod';
import { printedObjects } from '../json-stream.ts';

const eventSchema = z.object({ Action: z.string(), Test: z.string().optional(), Output: z.string().default('') });
const STATUSES: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const CRASH = /^(panic: |fatal error: |runtime: goroutine stack exceeds)/m;

export interface TestResult {
  /** Absent if the test did not end. */
  status?: 'passed' | 'failed' | 'skipped';
  output: string;
  /** Set if the process ended in this test: the panic with its stack, or else an empty text. */
  crash?: string;
}

export interface ProcessReport {
  /** By each test's name with its parents', in the order in which they started. */
  results: Map<string, TestResult>;
  /** Whether the process reached its last test. */
  isComplete: boolean;
  /** The name of the test in which it ended, if it did not. */
  endedIn?: string;
  output: string;
}

/** `expected` are the test functions that were asked for. Any other name comes from a line that a test printed. */
export function readEvents(json: string, expected: Set<string>, secret: string): ProcessReport {
  const results = new Map<string, TestResult>();
  let output = '';
  let last: string | undefined;
  for (const { Action: action, Test: name = '', Output: printed } of printedObjects(json, eventSchema)) {
    output += printed;
    if (action === 'run' && expected.has(name.split('/')[0] ?? '') && !results.has(name))
      results.set(name, { output: '' });
    const result = results.get(name);
    if (!result) continue;
    if (!/^\s*(=== [A-Z]+ |--- (PASS|FAIL|SKIP): )/.test(printed)) result.output += printed;
    // No line takes a failure back.
    if (result.status !== 'failed') result.status = STATUSES[action] ?? result.status;
    if (action !== 'output') last = name;
  }
  if (output.includes(secret)) return { results, isComplete: true, output: output.replace(secret, '') };

  const crash = CRASH.test(output) ? output.slice(output.search(CRASH)) : '';
  // Go reports a test that panics, and its parents, before the panic. Otherwise the test to blame has not ended.
  const isReported = /^.* \[recovered/.test(crash);
  const lineage = last === undefined ? [] : withParents(last).filter((name) => results.has(name));
  const endedIn = (isReported ? undefined : lineage.find((name) => !results.get(name)?.status)) ?? last;
  for (const name of endedIn === undefined ? [] : withParents(endedIn)) {
    const result = results.get(name);
    if (result) Object.assign(result, { status: 'failed', crash });
  }
  // The subtests that a panic went through are reported just before their parent.
  const innermost = isReported
    ? [...results].findLast(([name, { status }]) => status === 'failed' && name.startsWith(`${endedIn}/`))
    : undefined;
  if (innermost && [...results.keys()].at(-1) === innermost[0]) innermost[1].crash = crash;
  return { results, isComplete: false, endedIn, output };
}

/** Lists a test's name, and then those of its parents. */
export function withParents(name: string): string[] {
  return name.split('/').map((_, depth, levels) => levels.slice(0, levels.length - depth).join('/'));
}
