// Turns the events that the scripts in `runner/javascript/` write into the outcome of each test.

import * as z from 'zod';
import { parseStored } from '../../../../dataset/storage/formats/json.ts';
import { groupBy } from '../../../../dataset/text/order.ts';
import type { TestOutcome, TestReport } from '../../../run/environment.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import { causeInMessages, causeOfRun, WAS_KILLED } from '../../toolchain/machine-causes.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import type { NodeExit } from '../environment/types.ts';
import { failureOutcome, MACHINE_CAUSES } from './failure-outcome.ts';
import type { Plan } from './job.ts';

const eventSchema = z.object({
  event: z.enum(['found', 'started', 'result', 'unloaded', 'network', 'covered', 'missing', 'finished', 'ended']),
  /** The index of the command that it comes from. */
  command: z.number(),
  id: z.string().default(''),
  file: z.string().default(''),
  names: z.array(z.string()).default([]),
  status: z.enum(['passed', 'failed', 'skipped']).optional(),
  why: z.string().default(''),
  cause: z.string().default(''),
  isInHook: z.boolean().default(false),
  /** Set for an error that may have come from a test, and not from loading its file. */
  isUncaught: z.boolean().default(false),
  observed: z
    .object({ line: z.number().nullable(), error: z.string().nullable(), compared: z.array(z.string()) })
    .optional(),
  statement: z.number().optional(),
  signal: z.string().nullish(),
});
export type Event = z.output<typeof eventSchema>;

export interface FinishedRun extends Plan {
  events: Event[];
  exit: NodeExit;
  isReference: boolean;
  /** The checkout, as the sandbox showed it. */
  root: string;
}

export function readEvents(lines: string): Event[] {
  return lines.split('\n').flatMap((line) => eventSchema.safeParse(parseStored(line)).data ?? []);
}

export function readReport(run: FinishedRun): TestReport {
  const { events, exit, commands, refused, isReference, root } = run;
  const byKind = groupBy(events, ({ event }) => event);
  const has = (kind: Event['event'], index: number): boolean =>
    byKind.get(kind)?.some(({ command }) => command === index) ?? false;
  const wasKilled = byKind.get('ended')?.some(({ signal }) => signal === 'SIGKILL') && !exit.exceeded;
  const machine = wasKilled ? WAS_KILLED : causeOfRun(exit, MACHINE_CAUSES);
  const failure = (event: Event): TestOutcome => {
    const isOutside = event.isInHook || event.event === 'unloaded';
    const seen = {
      ...event,
      isCheck: event.observed?.error === null,
      isOutside,
      triedNetwork: has('network', event.command),
      buildFailure: exit.buildFailure,
    };
    const outcome = machine
      ? ({ status: 'not-run', why: `${event.why}, and ${machine}` } as const)
      : failureOutcome(seen, isReference);
    const { observed } = event;
    const error = observed?.error ? withoutPaths(observed.error, root) : null;
    const details = observed && {
      ...observed,
      error,
      line: isOutside ? null : observed.line,
      parameters: {},
      variables: {},
    };
    return { ...outcome, why: withoutPaths(outcome.why, root), ...(details && { observed: details }) };
  };

  const byId = groupBy(
    events.filter(({ id }) => id !== ''),
    ({ id }) => id,
  );
  const withResults = new Set(byKind.get('result')?.map(({ file }) => file));
  const unloaded = new Map<string, TestOutcome>(
    Array.from(refused, ([file, why]) => [file, { status: 'not-run', why }]),
  );
  for (const event of byKind.get('unloaded') ?? []) {
    const isSelected = commands[event.command]?.files.includes(event.file);
    if (isSelected && !unloaded.has(event.file) && !(event.isUncaught && withResults.has(event.file)))
      unloaded.set(event.file, failure(event));
  }
  for (const { command } of byKind.get('missing') ?? []) {
    const { program, files = [] } = commands[command] ?? {};
    const why =
      program === 'node:test'
        ? "Cannot find module 'node:test' with its reporters, which need Node 18.17"
        : `Cannot find module '${program}'`;
    for (const file of files) unloaded.set(file, { status: 'not-run', why });
  }

  const stopped = commands.find(
    ({ files }, index) => !has('finished', index) && !files.every((file) => unloaded.has(file)),
  );
  let problem: string | undefined;
  if (exit.exceeded) problem = `the tests passed their limit on ${exit.exceeded}`;
  else if (stopped)
    problem = withoutPaths(
      `${stopped.framework} stopped: ${lastError(exit)}${machine ? `, and ${machine}` : ''}`,
      root,
    );

  /** Tests that have the same titles have one id, which fails if any of them does. */
  const outcomeOf = (own: [Event, ...Event[]]): TestOutcome => {
    const failed = own.find(({ status }) => status === 'failed');
    if (failed) return failure(failed);
    const count = (kind: Event['event']): number => own.filter(({ event }) => event === kind).length;
    const isUnderWay = count('started') > count('result');
    if (isUnderWay && !exit.exceeded && !machine && !isReference)
      return { status: 'failed', why: 'it ended the process' };
    if (isUnderWay || count('result') === 0)
      return { status: 'not-run', why: problem ?? 'its framework gave no result for it' };
    return own.some(({ status }) => status === 'passed')
      ? { status: 'passed', why: '' }
      : { status: 'skipped', why: 'the project skips it' };
  };
  return {
    tests: Array.from(byId, ([id, own]) => ({
      ...{ id, file: own[0].file, ...outcomeOf(own) },
      // A name that is one test's id stands for no other.
      names: own[0].names.filter((name) => name === id || !byId.has(name)),
    })).filter(({ names }) => names.length > 0),
    unloaded,
    problem: problem ?? Array.from(unloaded, ([file, { why }]) => `${file} cannot be loaded: ${why}`)[0],
    isTemporary:
      exit.exceeded !== undefined ||
      machine !== undefined ||
      causeInMessages([problem ?? ''], MACHINE_CAUSES) !== undefined,
    machineProblem: exit.wasDiskFull ? machine : undefined,
    seconds: exit.seconds,
    timedOut: exit.exceeded === 'time',
    output: exit.output,
  };
}

/** Picks the line that says why a framework stopped before it could report anything. */
function lastError({ output }: Exit): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\w/.test(line) && !/^(at |Node\.js v)/.test(line));
  const error = lines.findLast((line) => /^\W*(\w*Error\b|ERROR\b|No tests? ).{8}/.test(line));
  return (error ?? lines.slice(-3).join(' ')).slice(0, 300) || 'it printed nothing';
}
