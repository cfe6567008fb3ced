import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { CorpusFile } from '../corpus/files.ts';
import { INPUT_BYTES } from '../scan/protocol.ts';
import { copyInto } from '../source/chunks.ts';
import { packageRoot } from '../source/package-root.ts';
import { type Flat, unflatten } from '../source/serial.ts';
import type { Job } from './job.ts';

/** What a worker thread starts with. */
export interface Hiring {
  job: Job;
  /** Room for `SLOTS` blocks. */
  slots: Uint8Array;
  /** How many blocks it has finished, at `DONE`; and at `FAILED`, 1 once one has failed. */
  signals: Int32Array;
}

export type Request =
  | { kind: 'block'; file: CorpusFile; line: number; start: number; end: number }
  /** Answered with a `Share`. */
  | { kind: 'collect' }
  /** Answered with a `Delivery`. */
  | { kind: 'file'; file: CorpusFile; root: string; cacheKey?: string };

/** A thread's part of a file: its state, or the first block that it failed on. */
export type Share = { state: unknown } | { failed: { bytes: Uint8Array; line: number; fault: string } };

export const [DONE, FAILED] = [0, 1];
/** Enough that a thread still has work while the main one scans a block itself. */
const SLOTS = 8;

/** One worker thread, from outside. */
export class Hand {
  readonly #worker: Worker;
  readonly #slots = Buffer.from(new SharedArrayBuffer(SLOTS * INPUT_BYTES));
  readonly #signals = new Int32Array(new SharedArrayBuffer(8));
  readonly #crash: Promise<never>;
  #sent = 0;
  #collected = 0;

  constructor(job: Job) {
    const workerData: Hiring = { job, slots: this.#slots, signals: this.#signals };
    // The program's own flags, such as `--input-type` or a loader, are not meant for this file.
    this.#worker = new Worker(join(packageRoot(), 'dist/worker.js'), { workerData, execArgv: [] });
    this.#crash = once(this.#worker, 'error').then(([error]) => Promise.reject(error));
    this.#crash.catch(() => {});
  }

  get hasStarted(): boolean {
    return Atomics.load(this.#signals, DONE) > 0;
  }

  get hasFailed(): boolean {
    return Atomics.load(this.#signals, FAILED) !== 0;
  }

  /** False if its slots are full. */
  take(place: { file: CorpusFile; line: number }, bytes: Uint8Array): boolean {
    if (this.#sent - Atomics.load(this.#signals, DONE) === SLOTS) return false;
    const start = (this.#sent++ % SLOTS) * INPUT_BYTES;
    copyInto(this.#slots, start, bytes);
    this.#worker.postMessage({ kind: 'block', ...place, start, end: start + bytes.length } satisfies Request);
    return true;
  }

  /** Its share of the file, if it has one. */
  async collect(): Promise<Share[]> {
    if (this.#collected === this.#sent) return [];
    this.#collected = this.#sent;
    return [await this.ask<Share>({ kind: 'collect' })];
  }

  async ask<Answer>(request: Request): Promise<Answer> {
    this.#worker.postMessage(request);
    const [flat] = await Promise.race([once(this.#worker, 'message'), this.#crash]);
    return unflatten(flat as Flat) as Answer;
  }

  dismiss(): void {
    void this.#worker.terminate();
  }
}
