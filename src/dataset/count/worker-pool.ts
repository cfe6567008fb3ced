import { countLines } from '../corpus/lines.ts';
import { DatasheetError } from '../text/failure.ts';
import type { Job } from './job.ts';
import { type FileBlock, PoolWorker } from './pool-worker.ts';
import { INPUT_BYTES } from './scanner/protocol.ts';

/** Less data than this is not worth a thread: it is read before the thread would have started. */
export const MIN_BYTES_FOR_THREADS = 32 << 20;
const LONG_LINE_BYTES = 4096;
const SMALL_BLOCK_BYTES = 16 << 10;
/** How many blocks a worker may have queued. This keeps it busy while the main thread scans a block itself. */
const MAX_WAITING = 16;
/** Parquet's blocks come in bursts, between which the main thread decodes a page of every column. */
const MAX_WAITING_FOR_PARQUET = 64;

/** The worker threads that share a file's blocks. A new worker is started only when all the others are busy. */
export class WorkerPool {
  readonly #job: Job;
  readonly #maxWorkers: number;
  readonly #workers: PoolWorker[] = [];
  readonly #minBytes: number;
  /** The bytes announced to `expect` plus the bytes offered so far. Workers start once this reaches `#minBytes`. */
  #workBytes = 0;
  #maxWaiting = MAX_WAITING;
  #hasLongLines?: boolean;

  /** The pool starts at most `maxWorkers` threads, and none until it has seen `minBytes` bytes of work. */
  constructor(job: Job, maxWorkers: number, minBytes: number) {
    this.#job = job;
    this.#maxWorkers = maxWorkers;
    this.#minBytes = minBytes;
  }

  /** Whether a file of this size should have a thread to hash it. */
  shouldUseHashThread(size: number): boolean {
    return this.#maxWorkers > 0 && size >= this.#minBytes;
  }

  /** Announces that a file of this size will be scanned in full, so that workers can start with its first block. */
  expect(size: number, isParquet: boolean): void {
    this.#maxWaiting = isParquet ? MAX_WAITING_FOR_PARQUET : MAX_WAITING;
    if (size < this.#minBytes) return;
    this.#workBytes += size;
    // A Parquet file is hashed before its first row is read, and a worker can load meanwhile.
    if (isParquet && this.#workers.length === 0 && this.#maxWorkers > 0) this.#workers.push(new PoolWorker(this.#job));
  }

  /**
   * Gives a block to a worker, starting a new one if needed. Returns false if the caller must scan the block itself.
   * `isHashBound` says that another thread is hashing the file and that few of its records are parsed.
   */
  offer(block: FileBlock, isHashBound: boolean): boolean {
    const size = block.parts.reduce((sum, { length }) => sum + length, 0);
    this.#workBytes += size;
    // Oversized blocks stay on this thread, because a queue of them would take gigabytes.
    if (this.#workBytes < this.#minBytes || size > INPUT_BYTES) return false;
    if (this.#workers.some((worker) => worker.take(block, this.#maxWaiting))) return true;
    if (this.#workers.length >= this.#maxWorkers || !this.#workers.every(({ hasStarted }) => hasStarted)) return false;
    // A small file that follows a large one is read before a new worker would have started.
    if (size < Math.min(SMALL_BLOCK_BYTES, this.#minBytes)) return false;
    // Long lines are scanned about as fast as they are hashed, so leave the last core to the hashing thread.
    this.#hasLongLines ??= size >= LONG_LINE_BYTES * (block.count ?? countLines(block.parts));
    if (isHashBound && this.#hasLongLines && this.#workers.length === this.#maxWorkers - 1) return false;
    this.#workers.push(new PoolWorker(this.#job));
    return this.offer(block, isHashBound);
  }

  hasFailed(): boolean {
    return this.#workers.some(({ hasFailed }) => hasFailed);
  }

  /**
   * Returns the workers' states for the current file. If any worker failed, calls `replay` with the earliest failed
   * block, so that the full error is thrown on this thread.
   */
  async collect(replay: (block: FileBlock) => unknown): Promise<unknown[]> {
    const results = (await Promise.all(this.#workers.map((worker) => worker.collect()))).flat();
    const [firstFailure] = results
      .flatMap((result) => ('failed' in result ? result : []))
      .sort((a, b) => a.failed.line - b.failed.line);
    if (!firstFailure) return results.map((result) => 'state' in result && result.state);
    replay(firstFailure.failed);
    // The block can be read here, so the worker ran short of something, such as memory.
    throw new DatasheetError('system', firstFailure.errorMessage);
  }

  terminate(): void {
    for (const worker of this.#workers) worker.terminate();
  }
}
