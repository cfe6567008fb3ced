import { all, byteAt, CR, firstBits, LF } from './bytes';

const STRETCH: usize = 128 * 16;

/** How many lines end between two addresses, in LF, CRLF or CR. */
export function countLines(start: usize, end: usize): i32 {
  const lfs = all(LF);
  const crs = all(CR);
  let count = 0;
  let at = start;
  // Most files have no CR, and then each lane can count its own LFs, up to what a byte holds.
  for (; at + STRETCH <= end; at += STRETCH) {
    let counts = all(0);
    let anyCr = all(0);
    for (let offset: usize = 0; offset < STRETCH; offset += 32) {
      const low = v128.load(at + offset);
      const high = v128.load(at + offset, 16);
      counts = i8x16.sub(counts, i8x16.add(i8x16.eq(low, lfs), i8x16.eq(high, lfs)));
      anyCr = v128.or(anyCr, v128.or(i8x16.eq(low, crs), i8x16.eq(high, crs)));
    }
    if (v128.any_true(anyCr)) break;
    count += sumOf(counts);
  }
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const loneCrs = v128.andnot(i8x16.eq(bytes, crs), i8x16.eq(v128.load(at, 1), lfs));
    count += popcnt(i8x16.bitmask(v128.or(i8x16.eq(bytes, lfs), loneCrs)) & firstBits(end - at));
  }
  return count;
}

function sumOf(bytes: v128): i32 {
  const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes));
  const halves = i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1);
  return (halves + (halves >> 32)) as i32;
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
