/** Wraps a function so that it runs once for each key. Calls made while it runs share its promise. */
export function memoized<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
  keyOf: (...args: Args) => string,
): (...args: Args) => Result {
  const results = new Map<string, Result>();
  return (...args) => {
    const key = keyOf(...args);
    if (!results.has(key)) results.set(key, compute(...args));
    return results.get(key) as Result;
  };
}
