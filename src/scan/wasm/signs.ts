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

// Letters as they lie in memory: "licen", "hereb" and "ribut"; "spdx", "ache", "blic" and "dist".
const LICENSE: u64 = 0x6e_65_63_69_6c;
const HEREBY: u64 = 0x62_65_72_65_68;
const REDISTRIBUTION: u64 = 0x74_75_62_69_72;
const SPDX = 0x78_64_70_73;
const APACHE = 0x65_68_63_61;
const PUBLIC = 0x63_69_6c_62;
const DIST = 0x74_73_69_64;

/** Whether some text has "hereby" or "redistribution", or "licence" after "SPDX", "Apache" or "Public". */
export function mayHaveHeader(start: usize, end: usize): bool {
  const lower = all(LOWER);
  for (let at = start; at < end; at += 16) {
    const first = v128.or(v128.load(at), lower);
    const third = v128.or(v128.load(at, 2), lower);
    const fifth = v128.or(v128.load(at, 4), lower);
    const fits = v128.or(
      fitsWord(first, third, fifth, LICENSE),
      v128.or(fitsWord(first, third, fifth, HEREBY), fitsWord(first, third, fifth, REDISTRIBUTION)),
    );
    if (!v128.any_true(fits)) continue;
    for (let found = i8x16.bitmask(fits) & firstBits(end - at); found !== 0; found &= found - 1) {
      if (isHeaderWord(at + ctz(found), start)) return true;
    }
  }
  return false;
}

function fitsWord(first: v128, third: v128, fifth: v128, word: u64): v128 {
  const outer = v128.and(i8x16.eq(first, all((word & 0xff) as i32)), i8x16.eq(fifth, all((word >> 32) as i32)));
  return v128.and(outer, i8x16.eq(third, all(((word >> 16) & 0xff) as i32)));
}

function isHeaderWord(at: usize, start: usize): bool {
  const word = (load<u64>(at) | 0x20_20_20_20_20) & 0xff_ff_ff_ff_ff;
  if (word === REDISTRIBUTION) return fourLetters(at - 4) === DIST && (byteAt(at - 5) | LOWER) === 0x65;
  if (word !== LICENSE) return word === HEREBY;
  let last = at - 1;
  while (last > start && (!(isLetter(byteAt(last)) || isDigit(byteAt(last))) || byteAt(last - 1) === BACKSLASH)) last--;
  const before = fourLetters(last - 3);
  // The digits of a \u escape are no word, and what lies before them is not looked at.
  return before === SPDX || before === APACHE || before === PUBLIC || byteAt(last - 5) === BACKSLASH;
}

function fourLetters(at: usize): i32 {
  return load<i32>(at) | 0x20_20_20_20;
}

/** A place at or past a string's first characters. An escape, or a character beyond ASCII, takes several bytes. */
export function skipCharacters(start: usize, end: usize, characters: i32): usize {
  if (end - start <= (characters as usize)) return end;
  const backslashes = all(BACKSLASH);
  const us = all(U);
  let at = start;
  for (let left = characters; at < end && left > -16; at += 16) {
    const bytes = v128.load(at);
    const escapes = i8x16.eq(bytes, backslashes);
    const codes = v128.and(escapes, i8x16.eq(v128.load(at, 1), us));
    left -= 16 - popcnt(i8x16.bitmask(v128.or(escapes, bytes))) - 4 * popcnt(i8x16.bitmask(codes));
  }
  return min(at, end);
}
