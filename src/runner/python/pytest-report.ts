// Turns the events that `runner/python/run_tests.py` writes into the outcome of each test.

import * as z from 'zod';
import { groupBy } from '../../model/order.ts';
import { listed } from '../../model/phrases.ts';
import type { Exit } from '../../sandbox/limited-process.ts';
import { parseStored } from '../../stored/json.ts';
import type { Outcome, Side, TestReport } from '../adapter.ts';
import { lastError } from './script.ts';

const eventSchema = z.object({
  event: z.enum(['found', 'started', 'report', 'unloaded', 'foreign', 'finished']),
  id: z.string().default(''),
  names: z.array(z.string()).default([]),
  unknownMarks: z.array(z.string()).default([]),
  phase: z.string().optional(),
  outcome: z.string().optional(),
  isSkipped: z.boolean().optional(),
  why: z.string().default(''),
  /** The line of each exception that led to a failure. */
  errors: z.array(z.string()).default([]),
});
type Event = z.output<typeof eventSchema>;

export interface ReportContext {
  side: Side;
  /** Whether a top-level module is the project's own, rather than a dependency. */
  isOwnModule(name: string): boolean;
}

/** How the reason starts for a test that tried to reach the network. */
export const NEEDS_NETWORK = 'it needs the network';
export const NETWORK_ERROR =
  /Network is unreachable|name resolution|Name or service not known|nodename nor servname|Failed to establish a new connection/;
const NEEDS_PACKAGE =
  /\b(DistributionNotFound|PackageNotFoundError)\b|^fixture '.*' not found|async def functions are not natively supported/;
/** A write that the sandbox or the disk refused, or a program that is not installed, whose name has no dot or slash. */
const MACHINE_ERROR =
  /\] (Read-only file system|File too large|No space left on device|No such file or directory: '[\w+-]+')/;
/** Except in bubblewrap, the temporary folder has a longer path than usual. */
const LONG_SOCKET_PATH = 'AF_UNIX path too long';
const FAILED_IMPORT = /^(\w+\.)*(ModuleNotFoundError|ImportError|MemoryError)\b/;
const MISSING_MODULE = /^(?:ModuleNotFoundError|ImportError): No module named '?(\w+)/;

export function readReport(lines: string, exit: Exit, context: ReportContext): TestReport {
  const events = lines.split('\n').flatMap((line) => eventSchema.safeParse(parseStored(line)).data ?? []);
  const ofKind = (kind: Event['event']): Event[] => events.filter(({ event }) => event === kind);
  const byId = groupBy(events, ({ id }) => id);
  const [foreign] = ofKind('foreign');
  const hasFinished = ofKind('finished').length > 0;
  const hasResults = ofKind('report').length + ofKind('unloaded').length > 0;
  let problem: string | undefined;
  if (foreign) problem = `an installed copy of ${foreign.id} was imported in place of the checkout`;
  else if (exit.exceeded) problem = `the tests passed their limit on ${exit.exceeded}`;
  else if (!hasFinished || (!hasResults && /error/i.test(exit.output))) problem = `pytest stopped: ${lastError(exit)}`;

  const outcomeOf = (found: Event): Outcome => {
    const own = foreign ? [] : (byId.get(found.id) ?? []);
    const reports = own.filter(({ event }) => event === 'report');
    // A test that is marked as an expected failure has still failed, if the fix makes it pass.
    const failures = context.side === 'before' ? ['failed', 'xfailed'] : ['failed'];
    const failure = reports.find(({ outcome = '' }) => failures.includes(outcome));
    if (failure) return failureOutcome(failure, found.unknownMarks, context);
    const last = reports.findLast(({ phase }) => phase === 'setup' || phase === 'call');
    if (last?.outcome === 'skipped' || last?.outcome === 'xfailed') return { status: 'skipped', why: last.why };
    if (last?.phase === 'call') return { status: 'passed', why: '' };
    // A signal such as SIGSEGV ended the process while this test ran. The sandbox reports it as 128 and its number.
    const hasCrashed = last && !exit.exceeded && /^(null|13[4-69])$/.test(String(exit.exitCode));
    if (hasCrashed && context.side === 'before') return { status: 'failed', why: 'Python crashed' };
    return { status: 'not-run', why: problem ?? 'pytest gave no result for it' };
  };

  return {
    tests: ofKind('found').map((found) => ({
      id: found.id,
      file: fileOf(found),
      names: found.names,
      ...outcomeOf(found),
    })),
    unloaded: new Map(
      ofKind('unloaded').map((event): [string, Outcome] => {
        if (foreign) return [fileOf(event), { status: 'not-run', why: problem ?? '' }];
        return [
          fileOf(event),
          event.isSkipped ? { status: 'skipped', why: event.why } : failureOutcome(event, [], context),
        ];
      }),
    ),
    problem: problem ?? ofKind('unloaded').map(({ id, why }) => `${id} cannot be loaded: ${why}`)[0],
    timedOut: exit.exceeded === 'time',
  };
}

/** A failure counts only if the project's code caused it. One that the environment caused means the test has not run. */
function failureOutcome({ phase, why, errors }: Event, unknownMarks: string[], context: ReportContext): Outcome {
  const network = [why, ...errors].find((line) => NETWORK_ERROR.test(line));
  if (network) return { status: 'not-run', why: `${NEEDS_NETWORK} (${network.slice(0, 200)})` };
  if (NEEDS_PACKAGE.test(why) || why.includes(LONG_SOCKET_PATH)) return { status: 'not-run', why };
  if (context.side === 'before') {
    const [, missing] = MISSING_MODULE.exec(why) ?? [];
    return { status: missing === undefined || context.isOwnModule(missing) ? 'failed' : 'not-run', why };
  }
  if (FAILED_IMPORT.test(why) || MACHINE_ERROR.test(why) || (phase !== 'call' && phase !== 'subtest'))
    return { status: 'not-run', why };
  if (unknownMarks.length === 0) return { status: 'failed', why };
  return { status: 'not-run', why: `it fails, and no plugin here knows its mark ${listed(unknownMarks)} (${why})` };
}

function fileOf({ id }: Event): string {
  return id.replace(/::.*/s, '');
}
