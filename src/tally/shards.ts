import type { CorpusFile } from '../corpus/files.ts';
import { sizeOnDisk } from '../source/work-tree.ts';
import { tryTallyFile } from './file.ts';
import type { FileResult, Job } from './job.ts';
import type { TallyPass } from './pass.ts';
import { PoolWorker } from './pool-worker.ts';

/** Gives whole files to threads, this one among them. That suits every format, and spreads the hashing too. */
export async function* shareFiles(
  pass: TallyPass<unknown>,
  job: Job,
  files: CorpusFile[],
  threads: number,
): AsyncIterable<FileResult> {
  const [root, cacheKey] = [pass.source.pathOnDisk?.('.') ?? '', pass.cached?.key];
  const hands = files.slice(1, threads + 1).map(() => new PoolWorker(job));
  const waiting = files.toReversed();
  const running = new Map<PoolWorker | undefined, Promise<[PoolWorker | undefined, FileResult]>>();

  const startOn = (hand: PoolWorker | undefined): void => {
    const file = waiting.pop();
    if (!file) return void running.delete(hand);
    const work = hand ? hand.ask<FileResult>({ kind: 'file', file, root, cacheKey }) : tryTallyFile(pass, file);
    running.set(
      hand,
      work.then((delivery) => [hand, delivery]),
    );
  };
  try {
    for (const hand of [undefined, ...hands]) startOn(hand);
    while (running.size > 0) {
      const [hand, delivery] = await Promise.race(running.values());
      if ('fault' in delivery) waiting.length = 0;
      if (hand) pass.onBytes?.(sizeOnDisk(pass.source, delivery.file.path));
      startOn(hand);
      yield delivery;
    }
  } finally {
    for (const hand of hands) hand.terminate();
  }
}
