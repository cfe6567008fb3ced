import { all, byteAt, CR, firstBits, LF } from './bytes';

/** How many lines end between two addresses, in LF, CRLF or CR. */
export function countLines(start: usize, end: usize): i32 {
  const lfs = all(LF);
  const crs = all(CR);
  let count = 0;
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const loneCrs = v128.andnot(i8x16.eq(bytes, crs), i8x16.eq(v128.load(at, 1), lfs));
    count += popcnt(i8x16.bitmask(v128.or(i8x16.eq(bytes, lfs), loneCrs)) & firstBits(end - at));
  }
  return count;
}

/** Just past the line end that stands at an address, or 0 if there is none. */
export function skipLineEnd(at: usize): usize {
  if (byteAt(at) === CR) return byteAt(at + 1) === LF ? at + 2 : at + 1;
  return byteAt(at) === LF ? at + 1 : 0;
}

export function skipLine(start: usize): usize {
  let at = start;
  while (skipLineEnd(at) === 0) at++;
  return skipLineEnd(at);
}
