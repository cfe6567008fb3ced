import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Yields each item's result in the items' order, while up to `window` later items are being worked on. If the consumer
 * stops early, `isStopped` turns true, and the jobs that are under way are awaited.
 */
export async function* readAhead<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  window: number,
  job: (item: Item, isStopped: () => boolean) => Promise<Result>,
): AsyncIterable<Result> {
  const pending: Promise<Result>[] = [];
  let isStopped = false;
  try {
    for await (const item of items) {
      const result = job(item, () => isStopped);
      // A failure is thrown when its turn comes, and must not count as unhandled until then.
      result.catch(() => {});
      pending.push(result);
      if (pending.length > window) yield await (pending.shift() as Promise<Result>);
    }
    for (let next = pending.shift(); next; next = pending.shift()) yield await next;
  } finally {
    isStopped = true;
    await Promise.allSettled(pending);
  }
}

const BATCH_WAIT_MS = 50;
const MAX_BATCH = 2000;

/** Groups items that arrive close together. An item is never held back for long, however late the next one is. */
export async function* inBatches<Item>(items: AsyncIterable<Item>): AsyncIterable<Item[]> {
  const iterator = items[Symbol.asyncIterator]();
  let batch: Item[] = [];
  try {
    for (;;) {
      const next = iterator.next();
      if (
        batch.length >= MAX_BATCH ||
        (batch.length > 0 && !(await Promise.race([next.catch(() => {}), sleep(BATCH_WAIT_MS)])))
      ) {
        next.catch(() => {});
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
