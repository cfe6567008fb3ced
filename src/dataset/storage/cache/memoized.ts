/**
 * Wraps a function so that it runs once for each key. Calls made while it runs share its promise. When it has `capacity`
 * results, it forgets them all.
 */
export function memoized<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
  keyOf: (...args: Args) => string,
  capacity = Number.POSITIVE_INFINITY,
): (...args: Args) => Result {
  const results = new Map<string, Result>();
  return (...args) => {
    const key = keyOf(...args);
    if (results.has(key)) return results.get(key) as Result;
    if (results.size >= capacity) results.clear();
    const result = compute(...args);
    results.set(key, result);
    return result;
  };
}
