// What a Spark executor does for `mine`: it mines one project and returns the events. It never touches the dataset.

import pLimit from 'p-limit';
import { fromLines, requireSameBuild, type SparkLines, toLines } from '../../dataset/count/spark.ts';
import { messageOf } from '../../dataset/text/failure.ts';
import { Retries } from '../../dataset/upstream/retries.ts';
import { type Runner, withRunner } from '../run/runner.ts';
import type { RunnerSettings } from '../run/settings.ts';
import { type MiningJob, mineFixes, mineTickets } from './mine-projects.ts';
import type { MiningEvent } from './outcome.ts';
import type { ClusterJob, SparkTask, TaskResult } from './spark.ts';

/** What the executor has of its own. The driver sends neither its variables nor its token. */
export interface Executor {
  env: RunnerSettings['env'];
  githubToken?: string;
  /** The number of cores that Spark gave the task. */
  cores: number;
}

/** Reads a task and its job from `input`, and yields the result as lines. An error is returned too, and never logged. */
export async function* miningTask(input: SparkLines, executor: Executor): AsyncIterable<string> {
  let result: TaskResult;
  try {
    const { build, ...task }: SparkTask = JSON.parse((await input.next()).value);
    requireSameBuild(build);
    result = await mineProject(task, (await fromLines(input)) as ClusterJob, executor);
  } catch (error) {
    result = { failure: messageOf(error) };
  }
  yield* toLines(result);
}

async function mineProject(
  task: Omit<SparkTask, 'build'>,
  { settings, options, runner: runnerSettings, tickets, ...shared }: ClusterJob,
  { env, githubToken, cores }: Executor,
): Promise<TaskResult> {
  const events: MiningEvent[] = [];
  const notices: string[] = [];
  const onNotice = (notice: string): void => void notices.push(notice);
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
  return { events, notices };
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
