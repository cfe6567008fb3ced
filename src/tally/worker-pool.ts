import { countLines } from '../corpus/lines.ts';
import { INPUT_BYTES } from '../scan/protocol.ts';
import type { Job } from './job.ts';
import { type Block, PoolWorker } from './pool-worker.ts';

/** Less than this is read before a thread would have started. */
export const MIN_BYTES_FOR_THREADS = 32 << 20;
const LONG_LINE = 4096;

/** The threads that share a file, block by block. One is started only when all the others are busy. */
export class WorkerPool {
  readonly #job: Job;
  readonly #most: number;
  readonly #hands: PoolWorker[] = [];
  readonly #least: number;
  /** The bytes that are known to be there, or have been offered. */
  #work = 0;
  #hasLongLines?: boolean;

  /** No thread is started for less than `least` bytes. */
  constructor(job: Job, most: number, least: number) {
    this.#job = job;
    this.#most = most;
    this.#least = least;
  }

  /** Whether a file of this size should have a thread to hash it. */
  sparesHasher(size: number): boolean {
    return this.#most > 0 && size >= this.#least;
  }

  /** Says that a file of this size is to be scanned whole, so that the threads can start at once. */
  expect(size: number): void {
    if (size >= this.#least) this.#work += size;
  }

  /** False if no thread is free to take these lines. `isSkimmed` says that a thread is hashing them, and few are parsed. */
  offer(block: Block, isSkimmed: boolean): boolean {
    const size = block.parts.reduce((sum, { length }) => sum + length, 0);
    this.#work += size;
    // A queue of very long lines would take gigabytes.
    if (this.#work < this.#least || size > INPUT_BYTES) return false;
    if (this.#hands.some((hand) => hand.take(block))) return true;
    if (this.#hands.length >= this.#most || !this.#hands.every(({ hasStarted }) => hasStarted)) return false;
    // Long lines are scanned about as fast as they are hashed, so the hashing keeps the last core busy.
    this.#hasLongLines ??= size >= LONG_LINE * countLines(block.parts);
    if (isSkimmed && this.#hasLongLines && this.#hands.length === this.#most - 1) return false;
    this.#hands.push(new PoolWorker(this.#job));
    return this.offer(block, isSkimmed);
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

  terminate(): void {
    for (const hand of this.#hands) hand.terminate();
  }
}
