import { availableParallelism } from 'node:os';
import { INPUT_BYTES } from '../scan/protocol.ts';
import { type Block, Hand } from './hand.ts';
import type { Job } from './job.ts';

/** Less than this is read before a thread would have started. */
export const WORTH_THREADS = 32 << 20;
const THREAD_MEMORY = 512 << 20;

/** How many threads to run beside the main one, at most. */
export function spareThreads(): number {
  return Math.min(availableParallelism() - 1, Math.floor(process.availableMemory() / THREAD_MEMORY));
}

/** The threads that share a file, block by block. One is started only when all the others are busy. */
export class Crew {
  readonly #job: Job;
  readonly #most: number;
  readonly #hands: Hand[] = [];
  /** The bytes that the main thread reads alone, before there is any crew. */
  #alone: number;

  constructor(job: Job, most: number, alone: number) {
    this.#job = job;
    this.#most = most;
    this.#alone = alone;
  }

  /** False if no thread is free to take these lines. */
  offer(block: Block): boolean {
    const size = block.parts.reduce((sum, { length }) => sum + length, 0);
    this.#alone -= size;
    // A queue of very long lines would take gigabytes.
    if (this.#alone > 0 || size > INPUT_BYTES) return false;
    if (this.#hands.some((hand) => hand.take(block))) return true;
    if (this.#hands.length >= this.#most || !this.#hands.every(({ hasStarted }) => hasStarted)) return false;
    this.#hands.push(new Hand(this.#job));
    return this.offer(block);
  }

  hasFailed(): boolean {
    return this.#hands.some(({ hasFailed }) => hasFailed);
  }

  /** The threads' states for the file. If any failed, `replay` gets the earliest such block, and throws its error. */
  async collect(replay: (block: Block) => unknown): Promise<unknown[]> {
    const shares = (await Promise.all(this.#hands.map((hand) => hand.collect()))).flat();
    const [first] = shares
      .flatMap((share) => ('failed' in share ? share : []))
      .sort((a, b) => a.failed.line - b.failed.line);
    if (!first) return shares.map((share) => 'state' in share && share.state);
    replay(first.failed);
    throw new Error(first.fault);
  }

  dismiss(): void {
    for (const hand of this.#hands) hand.dismiss();
  }
}
