import { decodeLeniently } from '../../text/decode.ts';
import { sortedBy } from '../../text/order.ts';

/** Formats an object whose values are already JSON text. Keys are sorted, one a line, so that diffs are small. */
export function objectByLine(entries: Iterable<readonly [string, string]>): string {
  const lines = sortedBy(entries, (entry) => entry[0]).map((entry) => `${JSON.stringify(entry[0])}: ${entry[1]}`);
  return block('{', lines, '}');
}

/** Joins lines with commas, and indents them between a pair of brackets. */
export function block(open: string, lines: readonly string[], close: string): string {
  if (lines.length === 0) return open + close;
  return `${open}\n${lines.join(',\n').replace(/^/gm, '  ')}\n${close}`;
}

/** Parses JSON, or returns undefined if it is damaged, so that the caller can rewrite the file or report it. */
export function parseStored(json: Uint8Array | string): unknown {
  try {
    return JSON.parse(typeof json === 'string' ? json : decodeLeniently(json));
  } catch {
    return undefined;
  }
}

/** Formats an array as JSON, one item a line. */
export function arrayByLine(items: readonly unknown[]): string {
  return block(
    '[',
    items.map((item) => JSON.stringify(item)),
    ']',
  );
}
