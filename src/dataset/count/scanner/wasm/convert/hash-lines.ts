// Hashes each line with SipHash-1-3. Its key is secret, so nobody can prepare two lines with the same hash.
import { INPUT, OUTPUT } from '../../convert/protocol';
import { CR, LF, vectorOf } from '../bytes';
import { skipLineEnd } from '../lines';

/**
 * Writes three words to the output for each line of the input: two of its hash without its line end, and the offset at
 * which the line end ends. Returns the number of lines.
 */
export function hashLines(end: usize, key0: u64, key1: u64): i32 {
  let count = 0;
  for (let start: usize = INPUT; start < end; count++) {
    const textEnd = findLineEnd(start);
    store<u64>(OUTPUT + 12 * count, sipHash(start, textEnd - start, key0, key1));
    start = min(skipLineEnd(textEnd), end);
    store<u32>(OUTPUT + 12 * count, (start - INPUT) as u32, 8);
  }
  return count;
}

function findLineEnd(start: usize): usize {
  let at = start;
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = v128.load(at);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, vectorOf(LF)), i8x16.eq(bytes, vectorOf(CR))));
  }
  return at + ctz(found) - 16;
}

function sipHash(start: usize, size: usize, key0: u64, key1: u64): u64 {
  let v0 = key0 ^ (((0x736f6d65 as u64) << 32) | 0x70736575);
  let v1 = key1 ^ (((0x646f7261 as u64) << 32) | 0x6e646f6d);
  let v2 = key0 ^ (((0x6c796765 as u64) << 32) | 0x6e657261);
  let v3 = key1 ^ (((0x74656462 as u64) << 32) | 0x79746573);
  const words = size >> 3;
  const restMask = ((1 as u64) << (((size & 7) * 8) as u64)) - 1;
  const lastWord = (load<u64>(start + 8 * words) & restMask) | ((size as u64) << 56);
  // There is one round for each word, one for the last word, and three to finish.
  for (let round: usize = 0; round < words + 4; round++) {
    const word: u64 = round < words ? load<u64>(start + 8 * round) : round === words ? lastWord : 0;
    if (round === words + 1) v2 ^= 0xff;
    v3 ^= word;
    v0 += v1;
    v1 = rotl(v1, 13) ^ v0;
    v2 += v3;
    v3 = rotl(v3, 16) ^ v2;
    v0 = rotl(v0, 32) + v3;
    v3 = rotl(v3, 21) ^ v0;
    v2 += v1;
    v1 = rotl(v1, 17) ^ v2;
    v2 = rotl(v2, 32);
    v0 ^= word;
  }
  return v0 ^ v1 ^ v2 ^ v3;
}
