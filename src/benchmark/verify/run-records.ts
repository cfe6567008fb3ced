import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Config } from '../../dataset/config/config.ts';
import { projectKey } from '../../dataset/records/project.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import type { Progress } from '../../dataset/report/progress.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { Throttled } from '../../dataset/upstream/fetch-errors.ts';
import { History, type ScratchHistory } from '../../dataset/upstream/history.ts';
import { UpstreamError } from '../../dataset/upstream/repository.ts';
import { Retries, THROTTLED_REMEDY } from '../../dataset/upstream/retries.ts';
import { type CitedRecord, historyOf } from '../audit/cited.ts';
import { type Runner, withRunner } from '../run/runner.ts';
import type { RunnerSettings } from '../run/settings.ts';

/** What `verify`, `tasks` and `grade` each do with one record. */
export interface RecordJob<Result> {
  task: Progress['task'];
  config: Config;
  /** `mirror` is an absolute path. */
  options: BuildOptions & { retryDelayMs?: number };
  runner: Omit<RunnerSettings, 'onNotice'>;
  /** Whether a host that keeps failing ends the command. One that throttles it always does. */
  needsEveryHost?: boolean;
  run(runner: Runner, history: ScratchHistory, record: CitedRecord): Promise<Result>;
  /** Gives the result of a record whose repository cannot be read. */
  skip(record: CitedRecord, reason: string, error: UpstreamError): Result | Promise<Result>;
}

/** Runs a job on each record, on every core, and returns the results in the order of the records. */
export async function runRecords<Result>(records: CitedRecord[], job: RecordJob<Result>): Promise<Result[]> {
  const { task, config, options } = job;
  const projects = groupBy(records, ({ project }) => projectKey(project));
  const results = new Map<CitedRecord, Result>();
  let failure: unknown;
  const report = (notice?: string): void =>
    options.onProgress?.({ task, done: results.size, total: records.length, ...(notice && { notice }) });
  const retries = new Retries(report, options.retryDelayMs);

  await withRunner({ ...job.runner, onNotice: report }, async (runner) => {
    const open = memoized(
      async (record: CitedRecord) => {
        // All modules on their own share one history, in which `recordTrees` writes their files.
        if (record.loneModule) return History.empty(runner.scratch);
        const group = projects.get(projectKey(record.project)) ?? [record];
        const origin = { project: record.project, url: record.role.url, config, ...options, retries };
        return (await historyOf(group, config, options, retries)).withScratch(runner.scratch, origin);
      },
      ({ project }) => projectKey(project),
    );
    const runRecord = async (record: CitedRecord): Promise<void> => {
      const result = await open(record)
        .catch((error) => {
          throw fetchFailure(record.project, error, job) ?? error;
        })
        .then((history) => job.run(runner, history, record))
        .catch((error) => {
          if (!(error instanceof UpstreamError)) throw error;
          return job.skip(record, `the repository could not be had: ${error.message}`, error);
        });
      results.set(record, result);
      report();
    };
    // More records than cores are under way, so that one which waits for a download leaves no core idle.
    await pLimit(availableParallelism() + 1).map(records, async (record) => {
      if (failure === undefined) await runRecord(record).catch((error) => (failure ??= error));
    });
  });

  if (failure !== undefined) throw failure;
  return records.map((record) => results.get(record) as Result);
}

function fetchFailure(
  project: string,
  error: unknown,
  { needsEveryHost, options }: RecordJob<unknown>,
): DatasheetError | undefined {
  if (!(error instanceof UpstreamError) || options.offline) return undefined;
  if (!(error instanceof Throttled || (needsEveryHost && error.kind === 'transient'))) return undefined;
  const remedy = error instanceof Throttled ? THROTTLED_REMEDY : 'Run the command again.';
  return new DatasheetError(
    'network',
    `Fetching from ${project} kept failing (${error.message}), so no verdict was stored. ${remedy} With local clones, pass \`--mirror DIR\`.`,
  );
}
