import { type Flat, unflatten } from '../cache/serialize.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { release, retain, shareChunks } from '../source/chunks.ts';
import type { Job } from './job.ts';
import { Thread } from './thread.ts';

/** What a worker thread starts with. */
export interface WorkerData {
  job: Job;
  /** How many blocks it has finished, at `DONE`; and at `FAILED`, 1 once one has failed. */
  signals: Int32Array;
}

/** Whole lines of a file, from this line on. */
export interface Block {
  file: CorpusFile;
  line: number;
  parts: Uint8Array[];
}

export type WorkerRequest =
  | { kind: 'block'; block: Block }
  /** Answered with a `Share`. */
  | { kind: 'collect' }
  /** Answered with a `Delivery`. */
  | { kind: 'file'; file: CorpusFile; root: string; cacheKey?: string };

/** A thread's part of a file: its state, or the first block that it failed on. */
export type WorkerResult = { state: unknown } | { failed: Block; fault: string };

export const [DONE, FAILED] = [0, 1];
/** Enough that a thread still has work while the main one scans a block itself. */
const MAX_WAITING = 16;

/** One worker thread, from outside. */
export class PoolWorker {
  readonly #thread: Thread;
  readonly #signals = new Int32Array(new SharedArrayBuffer(8));
  /** The blocks that it may still be reading. */
  readonly #waiting: Block[] = [];
  #sent = 0;
  #collected = 0;

  constructor(job: Job) {
    this.#thread = new Thread('worker', { job, signals: this.#signals } satisfies WorkerData);
  }

  get hasStarted(): boolean {
    return Atomics.load(this.#signals, DONE) > 0;
  }

  get hasFailed(): boolean {
    return Atomics.load(this.#signals, FAILED) !== 0;
  }

  /** False if it has enough to do. */
  take(block: Block): boolean {
    if (this.#sent === 0) shareChunks(2 * MAX_WAITING);
    this.#releaseFinished();
    if (this.#waiting.length === MAX_WAITING) return false;
    for (const part of block.parts) retain(part);
    this.#waiting.push(block);
    this.#sent++;
    this.#thread.send({ kind: 'block', block } satisfies WorkerRequest);
    return true;
  }

  /** Its share of the file, if it has one. */
  async collect(): Promise<WorkerResult[]> {
    if (this.#collected === this.#sent) return [];
    this.#collected = this.#sent;
    const share = await this.ask<WorkerResult>({ kind: 'collect' });
    this.#releaseFinished();
    return [share];
  }

  async ask<Answer>(request: WorkerRequest): Promise<Answer> {
    this.#thread.send(request);
    return unflatten(await this.#thread.answer<Flat>()) as Answer;
  }

  terminate(): void {
    this.#thread.stop();
  }

  #releaseFinished(): void {
    const finished = this.#waiting.length - (this.#sent - Atomics.load(this.#signals, DONE));
    for (const { parts } of this.#waiting.splice(0, finished)) for (const part of parts) release(part);
  }
}
