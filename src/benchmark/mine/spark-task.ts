// What a Spark executor does for `mine`: it mines one project and returns the events. It never touches the dataset.

import pLimit from 'p-limit';
import { Retries } from '../../dataset/upstream/retries.ts';
import type { ClusterJob, Executor } from '../run/cluster.ts';
import { type Runner, withRunner } from '../run/runner.ts';
import { type MiningJob, type MiningTask, mineFixes, mineTickets } from './mine-projects.ts';
import type { MiningEvent } from './outcome.ts';
import type { Ticket } from './tickets/read.ts';

/** A `MiningJob` as plain data. It does not have the secret salt. */
export interface MiningClusterJob
  extends ClusterJob,
    Pick<MiningJob, 'since' | 'known' | 'exclusions' | 'reports' | 'dryRun'> {
  tickets?: Ticket[];
}

export async function mineOnExecutor(
  task: MiningTask,
  { settings, options, runner: runnerSettings, tickets, ...shared }: MiningClusterJob,
  { env, githubToken, cores, onNotice }: Executor,
): Promise<MiningEvent[]> {
  const events: MiningEvent[] = [];
  const collect = async (source: AsyncIterable<MiningEvent>): Promise<void> => {
    for await (const event of source) events.push(event);
  };
  const job: MiningJob = {
    ...shared,
    config: { ...settings, placeOf: () => ({}) },
    options: { ...options, githubToken, retries: new Retries(onNotice) },
  };
  if (tickets) await collect(mineTickets([task], job, tickets));
  else {
    await withRunner({ ...runnerSettings, env, onNotice }, (runner) =>
      collect(mineFixes([task], job, withinCores(runner, cores))),
    );
  }
  return events;
}

/** Lets only `cores` test runs and environment builds go on at once, since other tasks have the machine's other cores. */
export function withinCores({ scratch, environments }: Runner, cores: number): Runner {
  const limit = pLimit(cores);
  return {
    scratch,
    async *environments(fix, tests) {
      const offers = environments(fix, tests)[Symbol.asyncIterator]();
      try {
        for (;;) {
          const { done, value } = await limit(() => offers.next());
          if (done) return;
          yield 'obstacle' in value ? value : { ...value, run: (...args) => limit(() => value.run(...args)) };
        }
      } finally {
        await offers.return?.();
      }
    },
  };
}
