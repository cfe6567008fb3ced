import { sortedBy } from '../model/order.ts';
import { decodeLeniently } from '../model/text.ts';

/** JSON for an object whose entries are already JSON: a key to a line, in order, so that diffs are small. */
export function objectByLine(entries: Iterable<readonly [string, string]>): string {
  const lines = sortedBy(entries, (entry) => entry[0]).map((entry) => `${JSON.stringify(entry[0])}: ${entry[1]}`);
  return block('{', lines, '}');
}

export function block(open: string, lines: readonly string[], close: string): string {
  if (lines.length === 0) return open + close;
  return `${open}\n${lines.join(',\n').replace(/^/gm, '  ')}\n${close}`;
}

/** A stored file's value, or nothing if it is damaged: the tool rewrites what it cannot read. */
export function parseStored(json: Uint8Array | string): unknown {
  try {
    return JSON.parse(typeof json === 'string' ? json : decodeLeniently(json));
  } catch {
    return undefined;
  }
}

/** JSON for an array, with an item to a line. */
export function arrayByLine(items: readonly unknown[]): string {
  return block(
    '[',
    items.map((item) => JSON.stringify(item)),
    ']',
  );
}
