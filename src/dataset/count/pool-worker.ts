import type { CorpusFile } from '../corpus/files.ts';
import { releaseChunk, reserveSharedBuffers, retain } from '../git/chunks.ts';
import { type Serialized, unflatten } from '../storage/cache/serialize.ts';
import type { Job } from './job.ts';
import type { Block } from './scanner/block.ts';
import { Thread } from './thread.ts';

/** The data that a worker thread is started with. */
export interface WorkerData {
  job: Job;
  /** Shared memory. Index `DONE` counts the blocks that the worker has finished, and `FAILED` is 1 after a failure. */
  signals: Int32Array;
}

export interface FileBlock extends Block {
  file: CorpusFile;
}

export type WorkerRequest =
  | { kind: 'block'; block: FileBlock }
  /** The worker answers with a `WorkerResult`. */
  | { kind: 'collect' }
  /** The worker answers with a `FileResult`. */
  | { kind: 'file'; file: CorpusFile; root: string; cacheKey?: string };

/** A worker's result for its blocks of one file: the collector's state, or the first block that failed. */
export type WorkerResult = { state: unknown } | { failed: FileBlock; errorMessage: string };

// Indexes into `WorkerData.signals`.
export const DONE = 0;
export const FAILED = 1;

/** The buffers that are being read into, hashed or scanned on the main thread, beside those in a worker's queue. */
const SPARE_BUFFERS = 16;

/** The main thread's handle on one worker thread. The worker's own code is in `worker-main.ts`. */
export class PoolWorker {
  readonly #thread: Thread;
  readonly #signals = new Int32Array(new SharedArrayBuffer(8));
  /** The blocks that the worker may still be reading, whose buffers must not be reused yet. */
  readonly #waiting: Block[] = [];
  #sentCount = 0;
  #collectedCount = 0;

  constructor(job: Job) {
    this.#thread = new Thread('worker', { job, signals: this.#signals } satisfies WorkerData);
  }

  get hasStarted(): boolean {
    return Atomics.load(this.#signals, DONE) > 0;
  }

  get hasFailed(): boolean {
    return Atomics.load(this.#signals, FAILED) !== 0;
  }

  /** Sends a block to the worker. Returns false, and sends nothing, if `maxWaiting` blocks are queued. */
  take(block: FileBlock, maxWaiting: number): boolean {
    if (this.#sentCount === 0) reserveSharedBuffers(maxWaiting + SPARE_BUFFERS);
    this.#releaseFinished();
    if (this.#waiting.length >= maxWaiting) return false;
    for (const part of block.parts) retain(part);
    this.#waiting.push(block);
    this.#sentCount++;
    this.#thread.send({ kind: 'block', block } satisfies WorkerRequest);
    return true;
  }

  /** Returns the worker's result for the current file as a list of one, or an empty list if it was sent no block. */
  async collect(): Promise<WorkerResult[]> {
    if (this.#collectedCount === this.#sentCount) return [];
    this.#collectedCount = this.#sentCount;
    const result = await this.ask<WorkerResult>({ kind: 'collect' });
    this.#releaseFinished();
    return [result];
  }

  async ask<Answer>(request: WorkerRequest): Promise<Answer> {
    this.#thread.send(request);
    return unflatten(await this.#thread.answer<Serialized>()) as Answer;
  }

  terminate(): void {
    this.#thread.stop();
  }

  #releaseFinished(): void {
    const finished = this.#waiting.length - (this.#sentCount - Atomics.load(this.#signals, DONE));
    for (const { parts } of this.#waiting.splice(0, finished)) for (const part of parts) releaseChunk(part);
  }
}
