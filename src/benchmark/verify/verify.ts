import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { type InternalOptions, openDataset, requireRecords, resolveMirror, rootOf } from '../../dataset/open.ts';
import type { AboutRecord } from '../../dataset/records/evidence.ts';
import { projectKey } from '../../dataset/records/project.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy, sortedBy } from '../../dataset/text/order.ts';
import { listed, printable, quoted } from '../../dataset/text/phrases.ts';
import { Throttled, UnclearRefusal } from '../../dataset/upstream/fetch-errors.ts';
import { UpstreamError } from '../../dataset/upstream/repository.ts';
import { Retries, THROTTLED_REMEDY } from '../../dataset/upstream/retries.ts';
import type { Rebuilt } from '../../datasheet/for-benchmark.ts';
import { aboutRecord, type CitedRecord, citedRecords, historyOf } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import { withRunner } from '../run/runner.ts';
import { skip } from '../run/verdict.ts';
import { NO_ENVIRONMENT, type Replayed, replay } from './replay.ts';
import { saveVerdicts } from './save-verdicts.ts';

export interface VerifyOptions extends BuildOptions, RunnerOptions, WriteLockOptions {
  sample?: number;
  seed?: string;
  id?: string[];
  record?: boolean;
  json?: boolean;
}

export type Verified = AboutRecord & Replayed;

const NEEDED_ROLES = [
  ...['url', 'parent', 'module', 'testFile', 'tests', 'patch', 'testPatch'],
  ...['granularity', 'source', 'sourceAfter'],
];

/** The `verify` command: reruns the records' tests, on code from their repositories. */
export async function verify(
  rawOptions: VerifyOptions & InternalOptions,
): Promise<{ results: Verified[]; rebuilt?: Rebuilt }> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const dataset = requireRecords(await openDataset(options), '`verify`');
  const records = chooseRecords(await citedRecords(dataset, (role) => NEEDED_ROLES.includes(role)), options);
  const projects = groupBy(records, ({ project }) => projectKey(project));
  const results = new Map<CitedRecord, Verified>();
  /** The digests of records whose repository may only be throttled. Their SKIP is shown, but not stored. */
  const unclear = new Set<string>();
  let failure: unknown;
  const report = (notice?: string): void =>
    options.onProgress?.({ task: 'verify', done: results.size, total: records.length, ...(notice && { notice }) });
  const retries = new Retries(report, options.retryDelayMs);

  await withRunner(runnerSettings(options, LANGUAGES, rootOf(options), report), async (runner) => {
    const open = memoized(
      async (record: CitedRecord) => {
        const group = projects.get(projectKey(record.project)) ?? [record];
        const origin = { project: record.project, url: record.role.url, config: dataset.config, ...options, retries };
        return (await historyOf(group, dataset.config, options, retries)).withScratch(runner.scratch, origin);
      },
      ({ project }) => projectKey(project),
    );
    const verifyRecord = async (record: CitedRecord): Promise<void> => {
      const replayed = await open(record)
        .catch((error) => {
          if (error instanceof UnclearRefusal) unclear.add(record.digest);
          throw fetchFailure(record.project, error, options) ?? error;
        })
        .then((history) => replay(runner, history, record, options.timeout))
        .catch(asSkip);
      results.set(record, { ...aboutRecord(record), ...replayed, reason: printable(replayed.reason) });
      report();
    };
    // More records than cores are under way, so that one which waits for a download leaves no core idle.
    await pLimit(availableParallelism() + 1).map(records, async (record) => {
      if (failure === undefined) await verifyRecord(record).catch((error) => (failure ??= error));
    });
  });

  if (failure !== undefined) throw failure;
  const inOrder = records.flatMap((record) => results.get(record) ?? []);
  if (!options.record) return { results: inOrder };
  const certain = inOrder.filter(({ digest }) => !unclear.has(digest));
  return { results: inOrder, rebuilt: await saveVerdicts(certain, rawOptions) };
}

/** Returns the error that ends the command, if a host is throttling it, or is failing and the SKIP would be stored. */
function fetchFailure(project: string, error: unknown, { record, offline }: VerifyOptions): DatasheetError | undefined {
  if (!(error instanceof UpstreamError) || offline) return undefined;
  if (!(error instanceof Throttled || (record && error.kind === 'transient'))) return undefined;
  const remedy = error instanceof Throttled ? THROTTLED_REMEDY : 'Run the command again.';
  return new DatasheetError(
    'network',
    `Fetching from ${project} kept failing (${error.message}), so no verdict was stored. ${remedy} With local clones, pass \`--mirror DIR\`.`,
  );
}

function asSkip(error: unknown): Replayed {
  if (error instanceof UpstreamError)
    return { ...skip(`the repository could not be had: ${error.message}`), ...NO_ENVIRONMENT };
  throw error;
}

/** Reads `--id`, which may leave out the project where only one has that id. */
function wholeId(typed: string, all: CitedRecord[]): string {
  if (all.some(({ id }) => id === typed)) return typed;
  const [id, ...others] = new Set(all.flatMap((record) => (record.bareId === typed && record.id) || []));
  if (id !== undefined && others.length === 0) return id;
  throw new DatasheetError(
    'bad-usage',
    `No record has the id ${quoted(typed)}. \`datasheet explain records\` lists them.`,
  );
}

/** Picks the records for `--id` and `--sample`. A sample depends on the seed and the records, not on their order. */
function chooseRecords(all: CitedRecord[], { id: typed = [], sample, seed = '0' }: VerifyOptions): CitedRecord[] {
  const ids = typed.map((id) => wholeId(id, all));
  if (all.every(({ role }) => role.tests === undefined)) {
    const testIds = LANGUAGES.map(({ words }) => words.testIds);
    throw new DatasheetError(
      'bad-config',
      `No record names tests to run. Set \`roles.tests\` to the column of ${listed(testIds, { joiner: 'or' })}.`,
      { file: 'datasheet.yaml' },
    );
  }
  const named = all.filter(({ id }) => ids.length === 0 || (id !== null && ids.includes(id)));
  const drawn = new Set(sortedBy(named, ({ digest }) => sha256(`${seed}\0${digest}`)).slice(0, sample));
  return named.filter((record) => drawn.has(record));
}
