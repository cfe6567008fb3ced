import type { Position } from '../../text/position.ts';
import { BracketMatcher } from './bracket-matcher.ts';

/** Where one item of a JSON array, or one key and value of an object, is in a file. The numbers are byte offsets. */
export interface Member {
  /** Absent for an item of an array. */
  key?: string;
  /** The offset of the key's first byte, or of the item's. */
  start: number;
  /** The offset of the value's first byte. */
  valueStart: number;
  /** The offset just past the value's last byte. */
  end: number;
}

const [QUOTE, COMMA, BACKSLASH, OPEN_OBJECT, OPEN_ARRAY] = [34, 44, 92, 123, 91];
const SPACES = new Set(Buffer.from(' \t\r\n'));
const VALUE_ENDS = new Set(Buffer.from(' \t\r\n,]}'));

/**
 * Lists the members of the array or object whose opening bracket is at the offset `open`. The bytes must be valid JSON.
 */
export function membersAt(bytes: Buffer, open: number, position: Position): Member[] {
  const members: Member[] = [];
  let start = skipSpaces(bytes, open + 1);
  while (!VALUE_ENDS.has(bytes[start] ?? 0)) {
    const keyEnd = bytes[open] === OPEN_OBJECT ? stringEnd(bytes, start) : undefined;
    const key: string | undefined = keyEnd && JSON.parse(bytes.toString('utf8', start, keyEnd));
    const valueStart = keyEnd === undefined ? start : skipSpaces(bytes, bytes.indexOf(':', keyEnd) + 1);
    const end = valueEnd(bytes, valueStart, position);
    members.push({ key, start, valueStart, end });
    const next = skipSpaces(bytes, end);
    if (bytes[next] !== COMMA) break;
    start = skipSpaces(bytes, next + 1);
  }
  return members;
}

/** The offset of the next byte that is not white space, or the length if there is none. */
export function skipSpaces(bytes: Uint8Array, from: number): number {
  let at = from;
  while (SPACES.has(bytes[at] ?? 0)) at++;
  return at;
}

/** Makes a function that gives the line of an offset. It is fastest when the offsets only grow. */
export function lineFinder(bytes: Uint8Array): (offset: number) => number {
  let at = 0;
  let line = 1;
  return (offset) => {
    if (offset < at) {
      at = 0;
      line = 1;
    }
    for (; at < offset; at++) if (bytes[at] === 10 || (bytes[at] === 13 && bytes[at + 1] !== 10)) line++;
    return line;
  };
}

function valueEnd(bytes: Buffer, start: number, position: Position): number {
  if (bytes[start] === QUOTE) return stringEnd(bytes, start);
  if (bytes[start] === OPEN_OBJECT || bytes[start] === OPEN_ARRAY)
    return new BracketMatcher().end(bytes, start, position);
  let at = start;
  while (!VALUE_ENDS.has(bytes[at] ?? 32)) at++;
  return at;
}

function stringEnd(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}
