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
  const source = (async function* () {
    yield* items;
  })();
  const pending: Promise<Result>[] = [];
  let isStopped = false;
  try {
    for (;;) {
      const next = source.next();
      next.catch(() => {});
      // A finished result does not wait for the next item, which may take as long as a clone.
      while (pending[0] && (pending.length > window || (await settlesFirst(pending[0], next))))
        yield await (pending.shift() as Promise<Result>);
      const { done, value } = await next;
      if (done) break;
      const result = job(value, () => isStopped);
      // A failure is thrown when its turn comes, and must not count as unhandled until then.
      result.catch(() => {});
      pending.push(result);
    }
    for (let next = pending.shift(); next; next = pending.shift()) yield await next;
  } finally {
    isStopped = true;
    await Promise.allSettled([...pending, source.return()]);
  }
}

/** Whether `first` settles before `second` does. If both have settled, it does not. */
function settlesFirst(first: Promise<unknown>, second: Promise<unknown>): Promise<boolean> {
  return Promise.race([second, first].map((each) => Promise.allSettled([each]).then(() => each === first)));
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
