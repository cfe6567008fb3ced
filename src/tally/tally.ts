import { ValueCache } from '../cache/value-cache.ts';
import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import type { Collector } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { OnProgress } from '../model/progress.ts';
import type { Entry, Role } from '../model/record.ts';
import type { Source } from '../source/source.ts';
import { sizeOnDisk } from '../source/work-tree.ts';
import { tallyFile } from './file.ts';
import { type Cluster, type FileResult, type Job, jobKey, jobOf } from './job.ts';
import type { TallyPass } from './pass.ts';
import { shareFiles } from './shards.ts';
import { spareThreads } from './spare-threads.ts';
import { MIN_BYTES_FOR_THREADS, WorkerPool } from './worker-pool.ts';

export interface Corpus {
  source: Source;
  /** Where the records are, if not in `source`. */
  records?: Source;
  config: Config;
  files: CorpusFile[];
  /** The roles to read. By default, all. */
  roles?: readonly Role[];
  /** Records to pass over, as if they had been taken out. */
  skip?: (entry: Entry) => boolean;
  onProgress?: OnProgress;
  tallyOptions?: TallyOptions;
}

/** How to tally. None of this changes a result. */
export interface TallyOptions {
  cache?: boolean;
  cluster?: Cluster;
  /** The plain path, which the others are held to: one thread, and `JSON.parse` for every line. */
  isPlain?: boolean;
  /** This many threads beside the main one, however small the corpus. */
  threads?: number;
}

export interface TallyResult<Result> {
  result: Result;
  /** Each file's sha256. */
  digests: Map<string, string>;
}

/**
 * One streaming pass: each file gets a state of its own, and the states are merged. A collector can be run by other
 * threads or machines, or be cached, only with a `recipe` from which `pipeline/recipes.ts` can make it again.
 */
export async function tally<State, Result>(
  corpus: Corpus,
  collector: Collector<State, Result>,
  spec?: unknown,
): Promise<TallyResult<Result>> {
  const { records: source = corpus.source, config, files, roles, skip, onProgress, tallyOptions = {} } = corpus;
  const { isPlain, cache = true } = tallyOptions;
  const job = spec === undefined || roles || skip || isPlain ? undefined : jobOf(config, spec);
  let done = 0;
  const onBytes = (count: number): void => {
    done += count;
    onProgress?.({ task: 'read', done });
  };
  const cached = job && cache ? { cache: new ValueCache('tallies'), key: jobKey(job) } : undefined;
  const pass: TallyPass<State> = { source, config, collector, roles, skip, isPlain, cached, onBytes };

  const digests = new Map(files.map(({ path }) => [path, '']));
  const faults = new Map<string, string>();
  let total = collector.start();
  for await (const delivery of job ? dispatch(pass, job, files, tallyOptions) : inTurn(pass, files)) {
    if ('fault' in delivery) faults.set(delivery.file.path, delivery.fault);
    else {
      digests.set(delivery.file.path, delivery.tally.digest);
      total = collector.merge(total, delivery.tally.state as State);
    }
  }
  const failed = files.find(({ path }) => faults.has(path));
  if (failed) {
    await tallyFile({ ...pass, cached: undefined }, failed);
    const message = `This file can be read here, but could not be where it was tallied: ${faults.get(failed.path)}`;
    throw new DatasheetError('system', message, { file: failed.path });
  }
  cached?.cache.prune();
  onProgress?.({ task: 'read', done, total: done });
  return { result: collector.finish(total), digests };
}

/** Files of like sizes go whole to the threads. Where one file is most of the corpus, they share its lines. */
function dispatch(
  pass: TallyPass<unknown>,
  job: Job,
  files: CorpusFile[],
  tallyOptions: TallyOptions,
): AsyncIterable<FileResult> {
  if (tallyOptions.cluster && pass.source.pathOnDisk)
    return tallyOptions.cluster(job, pass.source.pathOnDisk('.'), files);
  const sizes = files.map(({ path }) => sizeOnDisk(pass.source, path));
  const size = sizes.reduce((a, b) => a + b, 0);
  const [threads, least] =
    tallyOptions.threads === undefined ? [spareThreads(), MIN_BYTES_FOR_THREADS] : [tallyOptions.threads, 1];
  const isEven = sizes.every((each) => each <= 0.6 * size);
  if (threads > 0 && size >= least && isEven) return shareFiles(pass, job, files, threads);
  return inTurn({ ...pass, pool: new WorkerPool(job, threads, least) }, files);
}

async function* inTurn(pass: TallyPass<unknown>, files: CorpusFile[]): AsyncIterable<FileResult> {
  try {
    for (const file of files) yield { file, tally: await tallyFile(pass, file) };
  } finally {
    pass.pool?.terminate();
  }
}
