// Runs the tasks of `mine` and `grade` on Spark's executors. The Spark driver only passes the lines on.

import type { Config } from '../../dataset/config/config.ts';
import { fromLines, requireSameBuild, type SparkLines, toLines } from '../../dataset/count/spark.ts';
import type { CommonOptions } from '../../dataset/report/api.ts';
import { buildId } from '../../dataset/storage/package-root.ts';
import { messageOf } from '../../dataset/text/failure.ts';
import type { RunnerSettings } from './settings.ts';

/** What all the tasks of a command share, as plain data. It has neither the driver's token nor its variables. */
export interface ClusterJob {
  settings: Omit<Config, 'placeOf'>;
  options: Pick<CommonOptions, 'mirror' | 'offline'>;
  runner: Omit<RunnerSettings, 'env' | 'onNotice'>;
}

/** What an executor has of its own. */
export interface Executor {
  env: RunnerSettings['env'];
  githubToken?: string;
  /** The number of cores that Spark gave the task. */
  cores: number;
  /** Receives each sentence that one machine would have printed along the way. */
  onNotice(notice: string): void;
}

export type TaskReply<Result> = { result: Result; notices: string[] } | { failure: string };

/** Runs each task of a command on another machine, and yields the replies in the order of the tasks. */
export type TestCluster = <Task, Result>(
  command: 'mine' | 'grade',
  job: ClusterJob,
  tasks: Task[],
) => AsyncIterable<[Task, TaskReply<Result>]>;

/** Picks what the executors need. Options are named one by one, since the others hold the driver's token and variables. */
export function clusterJob(
  { placeOf: _, ...settings }: Config,
  { mirror, offline }: ClusterJob['options'],
  { timeout, sandbox, install, interpreters, root }: ClusterJob['runner'],
): ClusterJob {
  return { settings, options: { mirror, offline }, runner: { timeout, sandbox, install, interpreters, root } };
}

/** A reply's first line is `done`, before the result, or this word alone if the task crashed or Spark lost it. */
const LOST = 'lost';
const LOST_REASON =
  "its Spark task ended without a result. See Spark's log, check that every executor has Node and this package at the driver's paths, and run the command again";
const STOPPED =
  'Spark stopped before every task had ended. Its log has the cause. The results so far are kept; run the command again to go on.';

/**
 * Returns a cluster that sends all the tasks to the Spark driver, and then asks for one reply at a time. The driver
 * therefore writes nothing unasked, and the same pipes can serve the closing build's counts.
 */
export function sparkTestCluster(send: (line: string) => void, replies: SparkLines): TestCluster {
  return async function* <Task, Result>(command: string, job: ClusterJob, tasks: Task[]) {
    const lines = tasks.map((task) => JSON.stringify({ build: buildId(), task }));
    send(JSON.stringify({ action: 'start', command, job: [...toLines(job)], tasks: lines }));
    try {
      for (const task of tasks) {
        send(JSON.stringify({ action: 'next' }));
        const isLost = (await replies.next()).value === LOST;
        const reply = isLost ? { failure: LOST_REASON } : await fromLines(replies, STOPPED);
        yield [task, reply] as [Task, TaskReply<Result>];
      }
    } finally {
      send(JSON.stringify({ action: 'stop' }));
    }
  };
}

/**
 * Reads a task and its job from `input`, and yields the reply as lines. `run` knows their types.
 * An error is returned too, and never logged.
 */
export async function* answerTask(
  input: SparkLines,
  executor: Omit<Executor, 'onNotice'>,
  run: (task: never, job: never, executor: Executor) => Promise<unknown>,
): AsyncIterable<string> {
  let reply: TaskReply<unknown>;
  try {
    const { build, task } = JSON.parse((await input.next()).value);
    requireSameBuild(build);
    const notices: string[] = [];
    const onNotice = (notice: string): void => void notices.push(notice);
    reply = { result: await run(task as never, (await fromLines(input)) as never, { ...executor, onNotice }), notices };
  } catch (error) {
    reply = { failure: messageOf(error) };
  }
  yield* toLines(reply);
}
