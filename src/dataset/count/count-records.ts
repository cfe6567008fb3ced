import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import type { Source } from '../git/source.ts';
import { sizeOnDisk } from '../git/work-tree.ts';
import { type Collector, filterRecords } from '../records/collector.ts';
import type { Role } from '../records/record.ts';
import type { OnProgress } from '../report/progress.ts';
import { ValueCache } from '../storage/cache/value-cache.ts';
import { DatasheetError } from '../text/failure.ts';
import type { Position } from '../text/position.ts';
import { countFile } from './count-file.ts';
import { type Cluster, type FileResult, type Job, jobKey, jobOf } from './job.ts';
import { countFilesInParallel } from './parallel-files.ts';
import type { CountPass } from './pass.ts';
import { LineParser } from './scanner/line-parser.ts';
import type { Skip } from './skip.ts';
import { spareThreads } from './spare-threads.ts';
import { MIN_BYTES_FOR_THREADS, WorkerPool } from './worker-pool.ts';

/** The files to count, and how to read them. */
export interface Corpus {
  source: Source;
  /** The source of the corpus files, if they are not in `source`. */
  records?: Source;
  config: Config;
  files: CorpusFile[];
  /** The roles to read. By default, all. */
  roles?: readonly Role[];
  skip?: Skip;
  /** If set, only these records are counted, by path. The files are not read, and so not hashed. */
  keptLines?: Map<string, KeptLine[]>;
  onProgress?: OnProgress;
  countOptions?: CountOptions;
}

/** A record that is held in memory, as a line of JSON. */
export interface KeptLine {
  bytes: Uint8Array;
  position: Position;
}

/** Options that affect only how a count is run. None of them changes the result. */
export interface CountOptions {
  cache?: boolean;
  cluster?: Cluster;
  /** Uses one thread and calls `JSON.parse` on every line. The tests compare the faster paths with this one. */
  isPlain?: boolean;
  /** Forces this many threads beside the main one, however small the corpus is. */
  threads?: number;
}

export interface CountResult<Result> {
  result: Result;
  /** Each file's sha256. The files are hashed only if every role is read, as it is for the figures. */
  digests: Map<string, string>;
}

/**
 * Runs a collector over the corpus in one streaming pass. Each file gets its own state, and the states are merged.
 * `spec` is the plain data from which `collectorFromSpec` in `datasheet/figures/compute/collectors.ts` can rebuild the collector. Without
 * it, the pass is not cached and runs on this thread alone.
 */
export async function countRecords<State, Result>(
  corpus: Corpus,
  collector: Collector<State, Result>,
  spec?: unknown,
): Promise<CountResult<Result>> {
  const { records: source = corpus.source, config, files, roles, skip, onProgress, countOptions = {} } = corpus;
  if (corpus.keptLines) return { result: countKept(corpus, corpus.keptLines, collector), digests: new Map() };
  const { isPlain, cache = true } = countOptions;
  const canBeJob = spec !== undefined && !roles && !skip && !isPlain;
  const job = canBeJob ? jobOf(config, spec) : undefined;
  let done = 0;
  const onBytes = (count: number): void => {
    done += count;
    onProgress?.({ task: 'read', done });
  };
  const cached = job && cache ? { cache: new ValueCache('counts'), key: jobKey(job) } : undefined;
  const pass: CountPass<State> = { source, config, collector, roles, skip, isPlain, cached, onBytes };

  const digests = new Map(files.map(({ path }) => [path, '']));
  const errorMessages = new Map<string, string>();
  let total = collector.start();
  const fileResults = job ? dispatch(pass, job, files, countOptions) : countSequentially(pass, files);
  for await (const fileResult of fileResults) {
    if ('errorMessage' in fileResult) errorMessages.set(fileResult.file.path, fileResult.errorMessage);
    else {
      digests.set(fileResult.file.path, fileResult.count.digest);
      total = collector.merge(total, fileResult.count.state as State);
    }
  }
  const failed = files.find(({ path }) => errorMessages.has(path));
  if (failed) {
    // Only the error's message came back. Reading the file again on this thread should throw the full error.
    await countFile({ ...pass, cached: undefined }, failed);
    const message = `This file can be read here, but could not be where it was counted: ${errorMessages.get(failed.path)}`;
    throw new DatasheetError('system', message, { file: failed.path });
  }
  cached?.cache.prune();
  onProgress?.({ task: 'read', done, total: done });
  return { result: collector.finish(total), digests };
}

function countKept<State, Result>(
  { config, files, roles, skip }: Corpus,
  keptLines: Map<string, KeptLine[]>,
  all: Collector<State, Result>,
): Result {
  const collector = skip ? filterRecords((entry) => !skip.test(entry), all) : all;
  const state = collector.start();
  for (const file of files) {
    const parser = new LineParser(file, { config, collector, roles });
    for (const { bytes, position } of keptLines.get(file.path) ?? []) parser.readLine(bytes, position, state);
  }
  return collector.finish(state);
}

/**
 * Chooses how to share out the work. A cluster, if there is one, takes the files on disk. Otherwise threads take whole
 * files when no file exceeds 60% of the corpus, and share each file's lines when one does.
 */
function dispatch(
  pass: CountPass<unknown>,
  job: Job,
  files: CorpusFile[],
  countOptions: CountOptions,
): AsyncIterable<FileResult> {
  if (countOptions.cluster && pass.source.pathOnDisk)
    return countOptions.cluster(job, pass.source.pathOnDisk('.'), files);
  const sizes = files.map(({ path }) => sizeOnDisk(pass.source, path));
  const totalSize = sizes.reduce((a, b) => a + b, 0);
  const threads = countOptions.threads ?? spareThreads();
  const minBytes = countOptions.threads === undefined ? MIN_BYTES_FOR_THREADS : 1;
  const hasNoDominantFile = sizes.every((size) => size <= 0.6 * totalSize);
  if (threads > 0 && totalSize >= minBytes && hasNoDominantFile) return countFilesInParallel(pass, job, files, threads);
  return countSequentially({ ...pass, pool: new WorkerPool(job, threads, minBytes) }, files);
}

async function* countSequentially(pass: CountPass<unknown>, files: CorpusFile[]): AsyncIterable<FileResult> {
  try {
    for (const file of files) yield { file, count: await countFile(pass, file) };
  } finally {
    pass.pool?.terminate();
  }
}
