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
