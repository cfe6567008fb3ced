// The command's side of mining on Spark. The Spark driver passes the lines on, and `spark-task.ts` answers them.

import type { Config } from '../../dataset/config/config.ts';
import { fromLines, type SparkLines, toLines } from '../../dataset/count/spark.ts';
import type { CommonOptions } from '../../dataset/report/api.ts';
import { buildId } from '../../dataset/storage/package-root.ts';
import type { RunnerSettings } from '../run/settings.ts';
import type { MiningJob, MiningTask } from './mine-projects.ts';
import type { MiningEvent } from './outcome.ts';
import type { Project } from './project-list.ts';
import type { Ticket } from './tickets/read.ts';

/** A `MiningJob` as plain data. It has neither the secret salt nor the driver's variables. */
export interface ClusterJob extends Pick<MiningJob, 'since' | 'known' | 'exclusions' | 'dryRun'> {
  settings: Omit<Config, 'placeOf'>;
  options: Pick<CommonOptions, 'mirror' | 'offline'>;
  runner: Omit<RunnerSettings, 'env' | 'onNotice'>;
  tickets?: Ticket[];
}

export interface SparkTask extends MiningTask {
  build: string;
}

interface ProjectResult {
  events: MiningEvent[];
  /** The sentences that one machine would have printed along the way. */
  notices: string[];
}

export type TaskResult = ProjectResult | { failure: string };

/** Mines each project on another machine, and yields the results in the order of the tasks. */
export type MiningCluster = (
  job: ClusterJob,
  tasks: MiningTask[],
) => AsyncIterable<ProjectResult & { project: Project }>;

/** Picks what the executors need. Options are named one by one, since the others hold the driver's token and variables. */
export function clusterJob(
  { config: { placeOf: _, ...settings }, options: { mirror, offline }, since, known, exclusions, dryRun }: MiningJob,
  { timeout, sandbox, install, interpreters }: RunnerSettings,
  tickets?: Ticket[],
): ClusterJob {
  const runner = { timeout, sandbox, install, interpreters };
  return { settings, options: { mirror, offline }, runner, since, known, exclusions, dryRun, tickets };
}

/** A reply's first line is `done`, before the result, or this word alone if the task crashed or Spark lost it. */
const LOST = 'lost';
const LOST_REASON =
  "its Spark task ended without a result. See Spark's log, check that every executor has Node and this package at the driver's paths, and mine again";

/**
 * Returns a cluster that sends all the tasks to the Spark driver, and then asks for one result at a time. The driver
 * therefore writes nothing unasked, and the same pipes can serve the closing build's counts.
 */
export function sparkMiningCluster(send: (line: string) => void, replies: SparkLines): MiningCluster {
  return async function* (job, tasks) {
    const lines = tasks.map((task) => JSON.stringify({ build: buildId(), ...task } satisfies SparkTask));
    send(JSON.stringify({ action: 'mine', job: [...toLines(job)], tasks: lines }));
    try {
      for (const { project } of tasks) {
        send(JSON.stringify({ action: 'next' }));
        const result = await readResult(replies);
        if ('events' in result) yield { project, ...result };
        else
          yield { project, events: [{ project, opened: { status: 'failed', reason: result.failure } }], notices: [] };
      }
    } finally {
      send(JSON.stringify({ action: 'stop' }));
    }
  };
}

async function readResult(replies: SparkLines): Promise<TaskResult> {
  const status = await replies.next();
  if (status.value === LOST) return { failure: LOST_REASON };
  const stopped =
    'Spark stopped before every project was mined. Its log has the cause. The records so far are kept; run `mine` again to go on.';
  return (await fromLines(replies, stopped)) as TaskResult;
}
