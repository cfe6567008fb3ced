import type { CorpusFile } from '../corpus/files.ts';
import { sizeOnDisk } from '../git/work-tree.ts';
import { tryCountFile } from './count-file.ts';
import type { FileResult, Job } from './job.ts';
import type { CountPass } from './pass.ts';
import { PoolWorker } from './pool-worker.ts';

/**
 * Counts files in parallel, giving each thread, including this one, a whole file at a time. Unlike sharing out one
 * file's lines, this works for every format and also spreads the hashing.
 */
export async function* countFilesInParallel(
  pass: CountPass<unknown>,
  job: Job,
  files: CorpusFile[],
  threads: number,
): AsyncIterable<FileResult> {
  const root = pass.source.pathOnDisk?.('.') ?? '';
  const cacheKey = pass.cached?.key;
  const workers = files.slice(1, threads + 1).map(() => new PoolWorker(job));
  const waiting = files.toReversed();
  // The key `undefined` stands for this thread.
  const running = new Map<PoolWorker | undefined, Promise<[PoolWorker | undefined, FileResult]>>();

  const startNextFile = (worker: PoolWorker | undefined): void => {
    const file = waiting.pop();
    if (!file) {
      running.delete(worker);
      return;
    }
    const work = worker ? worker.ask<FileResult>({ kind: 'file', file, root, cacheKey }) : tryCountFile(pass, file);
    running.set(
      worker,
      work.then((fileResult) => [worker, fileResult]),
    );
  };
  try {
    for (const worker of [undefined, ...workers]) startNextFile(worker);
    while (running.size > 0) {
      const [worker, fileResult] = await Promise.race(running.values());
      if ('errorMessage' in fileResult) waiting.length = 0;
      if (worker) pass.onBytes?.(sizeOnDisk(pass.source, fileResult.file.path));
      startNextFile(worker);
      yield fileResult;
    }
  } finally {
    for (const worker of workers) worker.terminate();
  }
}
