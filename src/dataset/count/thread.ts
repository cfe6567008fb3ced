import { on } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../storage/package-root.ts';

/** A worker thread that runs one of the files in `launch/`. Its answers come in order. */
export class Thread {
  readonly #worker: Worker;
  readonly #answers: AsyncIterator<unknown[]>;

  constructor(entry: 'worker' | 'hasher' | 'file-version' | 'blob-hasher', workerData: unknown) {
    // An empty `execArgv` keeps the parent's Node flags, such as `--input-type` or a loader, away from the thread.
    this.#worker = new Worker(join(packageRoot(), `dist/${entry}.js`), { workerData, execArgv: [] });
    this.#answers = on(this.#worker, 'message');
  }

  send(message: unknown): void {
    this.#worker.postMessage(message);
  }

  /** Waits for the thread's next message. Rejects if the thread has crashed. */
  async answer<Answer>(): Promise<Answer> {
    return (await this.#answers.next()).value[0];
  }

  /** Says whether the process must stay alive for this thread, as it does at first. */
  keepAlive(isKept: boolean): void {
    this.#worker[isKept ? 'ref' : 'unref']();
  }

  stop(): void {
    void this.#worker.terminate();
  }
}
