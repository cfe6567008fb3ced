// Each test here may say yes wrongly, which costs a parse. It must never say no wrongly.
import { all, BACKSLASH, byteAt, DOT, firstBits, isDigit, isLetter, LOWER, MINUS, PLUS } from './bytes';

const U = 0x75;

/** Whether an @ has a name before it and a dot in the word after it, as a decorator has not. */
export function mayBeAddress(at: usize): bool {
  const before = byteAt(at - 1);
  if (!isInWord(before) && before !== DOT && before !== PLUS && before !== 0x25 && before !== 0x5f) return false;
  if (byteAt(at - 2) === BACKSLASH && (before === 0x6e || before === 0x72 || before === 0x74)) return false;
  let end = at + 1;
  while (isInWord(byteAt(end))) end++;
  return byteAt(end) === DOT || (byteAt(end) === BACKSLASH && byteAt(end + 1) === U);
}

function isInWord(byte: i32): bool {
  return isLetter(byte) || isDigit(byte) || byte === MINUS || byte >= 0x80;
}

// Five letters each, as they lie in memory: "licen", "hereb" and "ribut".
const LICENSE: u64 = 0x6e_65_63_69_6c;
const HEREBY: u64 = 0x62_65_72_65_68;
const REDISTRIBUTION: u64 = 0x74_75_62_69_72;

/** Whether a string's first characters have a word that every licence header has one of. */
export function mayHaveHeader(start: usize, end: usize, characters: i32): bool {
  const lower = all(LOWER);
  const backslashes = all(BACKSLASH);
  let left = characters;
  for (let at = start; at < end && left > -16; at += 16) {
    const bytes = v128.load(at);
    const first = v128.or(bytes, lower);
    const third = v128.or(v128.load(at, 2), lower);
    const fifth = v128.or(v128.load(at, 4), lower);
    const fits = v128.or(
      fitsWord(first, third, fifth, LICENSE),
      v128.or(fitsWord(first, third, fifth, HEREBY), fitsWord(first, third, fifth, REDISTRIBUTION)),
    );
    for (let found = i8x16.bitmask(fits) & firstBits(end - at); found !== 0; found &= found - 1) {
      if (isHeaderWord(at + ctz(found))) return true;
    }

    // No fewer characters than this are left: an escape or a character beyond ASCII takes several bytes.
    const escapes = i8x16.eq(bytes, backslashes);
    const codes = v128.and(escapes, i8x16.eq(v128.load(at, 1), all(U)));
    left -= 16 - popcnt(i8x16.bitmask(v128.or(escapes, bytes))) - 4 * popcnt(i8x16.bitmask(codes));
  }
  return false;
}

function fitsWord(first: v128, third: v128, fifth: v128, word: u64): v128 {
  const outer = v128.and(i8x16.eq(first, all((word & 0xff) as i32)), i8x16.eq(fifth, all((word >> 32) as i32)));
  return v128.and(outer, i8x16.eq(third, all(((word >> 16) & 0xff) as i32)));
}

function isHeaderWord(at: usize): bool {
  const word = (load<u64>(at) | 0x20_20_20_20_20) & 0xff_ff_ff_ff_ff;
  // In code, "ribut" is nearly always "attribute".
  return word === LICENSE || word === HEREBY || (word === REDISTRIBUTION && (byteAt(at - 2) | LOWER) === 0x73);
}
