import type { MessagePort } from 'node:worker_threads';
import { workTree } from '../git/work-tree.ts';
import { flatten } from '../storage/cache/serialize.ts';
import { ValueCache } from '../storage/cache/value-cache.ts';
import { messageOf } from '../text/failure.ts';
import { tryCountFile } from './count-file.ts';
import { type CollectorFactory, openJob } from './job.ts';
import { DONE, FAILED, type FileBlock, type WorkerData, type WorkerRequest, type WorkerResult } from './pool-worker.ts';
import type { BlockReader } from './scanner/line-parser.ts';
import { blockReader } from './scanner/scanner.ts';

/** Runs inside a worker thread, and serves the requests that its `PoolWorker` sends from the main thread. */
export async function runWorker(
  port: MessagePort,
  { job, signals }: WorkerData,
  makeCollector: CollectorFactory,
): Promise<void> {
  const { config, collector } = await openJob(job, makeCollector);
  let reader: BlockReader<unknown> | undefined;
  let failure: WorkerResult | undefined;

  const answer = (value: unknown): void => {
    const flat = flatten(value);
    port.postMessage(flat, [...new Set(flat.arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  };

  function scan(block: FileBlock): void {
    try {
      reader ??= blockReader(block.file, { config, collector });
      if (!failure) reader.read(block);
    } catch (error) {
      failure = {
        failed: { ...block, parts: block.parts.map((part) => Uint8Array.from(part)) },
        errorMessage: messageOf(error),
      };
      Atomics.store(signals, FAILED, 1);
    }
    Atomics.add(signals, DONE, 1);
  }

  port.on('message', async (request: WorkerRequest) => {
    if (request.kind === 'block') scan(request.block);
    else if (request.kind === 'collect') {
      // The plain reader may accept a file that failed here, and the next file must then start afresh.
      Atomics.store(signals, FAILED, 0);
      answer(failure ?? { state: reader?.finish() });
      reader = undefined;
      failure = undefined;
    } else {
      const cached =
        request.cacheKey === undefined ? undefined : { cache: new ValueCache('counts'), key: request.cacheKey };
      answer(await tryCountFile({ source: workTree(request.root), config, collector, cached }, request.file));
    }
  });
}
