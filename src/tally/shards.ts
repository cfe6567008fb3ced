import type { CorpusFile } from '../corpus/files.ts';
import { sizeOnDisk } from '../source/work-tree.ts';
import { deliver } from './file.ts';
import { Hand } from './hand.ts';
import type { Delivery, Job } from './job.ts';
import type { Pass } from './pass.ts';

/** Gives whole files to threads, this one among them. That suits every format, and spreads the hashing too. */
export async function* shareFiles(
  pass: Pass<unknown>,
  job: Job,
  files: CorpusFile[],
  threads: number,
): AsyncIterable<Delivery> {
  const [root, cacheKey] = [pass.source.pathOnDisk?.('.') ?? '', pass.cached?.key];
  const hands = files.slice(1, threads + 1).map(() => new Hand(job));
  const waiting = files.toReversed();
  const running = new Map<Hand | undefined, Promise<[Hand | undefined, Delivery]>>();

  const startOn = (hand: Hand | undefined): void => {
    const file = waiting.pop();
    if (!file) return void running.delete(hand);
    const work = hand ? hand.ask<Delivery>({ kind: 'file', file, root, cacheKey }) : deliver(pass, file);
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
    for (const hand of hands) hand.dismiss();
  }
}
