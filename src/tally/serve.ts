import type { MessagePort } from 'node:worker_threads';
import { messageOf } from '../model/failure.ts';
import type { BlockReader } from '../scan/parser.ts';
import { blockReader } from '../scan/scanner.ts';
import { Cache } from '../source/cache.ts';
import { flatten } from '../source/serial.ts';
import { workTree } from '../source/work-tree.ts';
import { deliver } from './file.ts';
import { type Block, DONE, FAILED, type Hiring, type Request, type Share } from './hand.ts';
import { type Cook, openJob } from './job.ts';

/** One worker thread, from inside. */
export async function serve(port: MessagePort, { job, signals }: Hiring, cook: Cook): Promise<void> {
  const { config, collector } = await openJob(job, cook);
  let scanner: BlockReader<unknown> | undefined;
  let failure: Share | undefined;

  const answer = (value: unknown): void => {
    const flat = flatten(value);
    port.postMessage(flat, [...new Set(flat.arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  };

  function scan(block: Block): void {
    try {
      scanner ??= blockReader(block.file, config, collector);
      if (!failure) scanner.read(block.parts, block.line);
    } catch (error) {
      failure = {
        failed: { ...block, parts: block.parts.map((part) => Uint8Array.from(part)) },
        fault: messageOf(error),
      };
      Atomics.store(signals, FAILED, 1);
    }
    Atomics.add(signals, DONE, 1);
  }

  port.on('message', async (request: Request) => {
    if (request.kind === 'block') scan(request.block);
    else if (request.kind === 'collect') {
      answer(failure ?? { state: scanner?.finish() });
      scanner = undefined;
    } else {
      const cached = request.cacheKey === undefined ? undefined : { cache: new Cache(), key: request.cacheKey };
      answer(await deliver({ source: workTree(request.root), config, collector, cached }, request.file));
    }
  });
}
