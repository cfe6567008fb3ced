// Turns the events that `runner/python/run_tests.py` writes into the outcome of each test.

import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import type { TestOutcome, TestReport } from '../../run/environment.ts';
import type { Exit } from '../../sandbox/limited-process.ts';
import { type FailureContext, failureOutcome, failureSchema } from './failure-outcome.ts';
import { lastError } from './script.ts';

const values = z.record(z.string(), z.string());
const observationSchema = z.object({
  line: z.number().nullable(),
  error: z.string().nullable(),
  compared: z.array(z.string()),
  parameters: values,
  variables: values,
});

const places = z.array(z.object({ file: z.string(), line: z.number(), hasRun: z.boolean() }));

const eventSchema = failureSchema.extend({
  event: z.enum([
    'found',
    'report',
    'unexplained',
    'unloaded',
    'foreign',
    'uncompiled',
    'stopped',
    'finished',
    'packages',
  ]),
  id: z.string().default(''),
  names: z.array(z.string()).default([]),
  unknownMarks: z.array(z.string()).default([]),
  // These reach a record, and the tests could write any text here.
  packages: z.record(z.string().regex(/^[a-z\d-]+$/), z.string().regex(/^[\w.+!]+$/)).optional(),
  isSkipped: z.boolean().optional(),
  mayHideLack: z.boolean().optional(),
  cpuSeconds: z.number().optional(),
  observed: observationSchema.optional().catch(undefined),
  coverage: z.object({ lines: places, branches: places }).optional().catch(undefined),
});
type Event = z.output<typeof eventSchema>;

export function readReport(lines: string, exit: Exit, context: FailureContext): TestReport {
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

  const outcomeOf = (found: Event): TestOutcome => {
    const own = foreign ? [] : (byId.get(found.id) ?? []);
    const reports = own.filter(({ event }) => event === 'report');
    // A test that is marked as an expected failure has still failed, if the fix makes it pass.
    const failures = context.isReference ? ['failed'] : ['failed', 'xfailed'];
    const failure = reports.find(({ outcome = '' }) => failures.includes(outcome));
    if (failure) {
      const isExpected = reports.every(({ outcome }) => outcome !== 'failed') || undefined;
      const isUnexplained = own.some(({ event }) => event === 'unexplained') || undefined;
      const { observed } = failure;
      return { ...failureOutcome(failure, found.unknownMarks, context), observed, isExpected, isUnexplained };
    }
    const last = reports.findLast(({ phase }) => phase === 'setup' || phase === 'call');
    if (last?.outcome === 'skipped' || last?.outcome === 'xfailed') return { status: 'skipped', why: last.why };
    if (last?.phase === 'call') return { status: 'passed', why: '' };
    // A signal such as SIGSEGV ended the process while this test ran. The sandbox reports it as 128 and its number.
    const hasCrashed = last && !exit.exceeded && /^(null|13[4-69])$/.test(String(exit.exitCode));
    if (hasCrashed && !context.isReference) return { status: 'failed', why: 'Python crashed' };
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
      ofKind('unloaded').map((event): [string, TestOutcome] => {
        if (foreign) return [fileOf(event), { status: 'not-run', why: problem ?? '' }];
        return [
          fileOf(event),
          event.isSkipped ? { status: 'skipped', why: event.why } : failureOutcome(event, [], context),
        ];
      }),
    ),
    problem: problem ?? ofKind('unloaded').map(({ id, why }) => `${id} cannot be loaded: ${why}`)[0],
    packages: ofKind('packages')[0]?.packages,
    doesNotCompile: ofKind('uncompiled').length > 0,
    coverage: ofKind('finished')[0]?.coverage,
    stoppedEarly: ofKind('stopped').length > 0,
    mayHideLack: ofKind('unexplained').some(({ mayHideLack }) => mayHideLack),
    seconds: exit.seconds,
    cpuSeconds: ofKind('finished')[0]?.cpuSeconds,
    timedOut: exit.exceeded === 'time',
    output: exit.output,
  };
}

function fileOf({ id }: Event): string {
  return id.replace(/::.*/s, '');
}
