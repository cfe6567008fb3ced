/** Reads a number, or a text that is only a number, as in a CSV cell. Returns undefined for anything else. */
export function asNumber(value: unknown): number | undefined {
  const isNumber =
    typeof value === 'number' ||
    typeof value === 'bigint' ||
    (typeof value === 'string' && /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value));
  return isNumber ? Number(value) : undefined;
}
