import type { CorpusFile } from '../corpus/files.ts';
import { release, retain, shareChunks } from '../source/chunks.ts';
import { type Flat, unflatten } from '../source/serial.ts';
import type { Job } from './job.ts';
import { Thread } from './thread.ts';

/** What a worker thread starts with. */
export interface Hiring {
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

export type Request =
  | { kind: 'block'; block: Block }
  /** Answered with a `Share`. */
  | { kind: 'collect' }
  /** Answered with a `Delivery`. */
  | { kind: 'file'; file: CorpusFile; root: string; cacheKey?: string };

/** A thread's part of a file: its state, or the first block that it failed on. */
export type Share = { state: unknown } | { failed: Block; fault: string };

export const [DONE, FAILED] = [0, 1];
/** Enough that a thread still has work while the main one scans a block itself. */
const MOST_WAITING = 16;

/** One worker thread, from outside. */
export class Hand {
  readonly #thread: Thread;
  readonly #signals = new Int32Array(new SharedArrayBuffer(8));
  /** The blocks that it may still be reading. */
  readonly #waiting: Block[] = [];
  #sent = 0;
  #collected = 0;

  constructor(job: Job) {
    this.#thread = new Thread('worker', { job, signals: this.#signals } satisfies Hiring);
  }

  get hasStarted(): boolean {
    return Atomics.load(this.#signals, DONE) > 0;
  }

  get hasFailed(): boolean {
    return Atomics.load(this.#signals, FAILED) !== 0;
  }

  /** False if it has enough to do. */
  take(block: Block): boolean {
    if (this.#sent === 0) shareChunks(2 * MOST_WAITING);
    this.#releaseFinished();
    if (this.#waiting.length === MOST_WAITING) return false;
    for (const part of block.parts) retain(part);
    this.#waiting.push(block);
    this.#sent++;
    this.#thread.send({ kind: 'block', block } satisfies Request);
    return true;
  }

  /** Its share of the file, if it has one. */
  async collect(): Promise<Share[]> {
    if (this.#collected === this.#sent) return [];
    this.#collected = this.#sent;
    const share = await this.ask<Share>({ kind: 'collect' });
    this.#releaseFinished();
    return [share];
  }

  async ask<Answer>(request: Request): Promise<Answer> {
    this.#thread.send(request);
    return unflatten(await this.#thread.answer<Flat>()) as Answer;
  }

  dismiss(): void {
    this.#thread.stop();
  }

  #releaseFinished(): void {
    const finished = this.#waiting.length - (this.#sent - Atomics.load(this.#signals, DONE));
    for (const { parts } of this.#waiting.splice(0, finished)) for (const part of parts) release(part);
  }
}
