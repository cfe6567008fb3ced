import { setTimeout as sleep } from 'node:timers/promises';

const BATCH_WAIT_MS = 50;
const MAX_BATCH = 2000;

/** Groups items that arrive close together. An item is never held back for long, however late the next one is. */
export async function* inBatches<Item>(items: AsyncIterable<Item>): AsyncIterable<Item[]> {
  const iterator = items[Symbol.asyncIterator]();
  let batch: Item[] = [];
  try {
    for (;;) {
      const next = iterator.next();
      // A failure is thrown once the batch before it has been taken.
      const arrived = next.catch(() => undefined);
      const isLate = batch.length > 0 && !(await Promise.race([arrived, sleep(BATCH_WAIT_MS)]));
      if (isLate || batch.length >= MAX_BATCH) {
        yield batch;
        batch = [];
      }
      const { done, value } = await next;
      if (done) break;
      batch.push(value);
    }
    if (batch.length > 0) yield batch;
  } finally {
    await iterator.return?.();
  }
}
