// Quick tests for text that may be an email address, a licence header or a doctest. A false positive only costs the host a parse,
// but there must never be a false negative.
import { BACKSLASH, byteAt, DOT, firstBits, isDigit, isLetter, LOWER, MINUS, PLUS, vectorOf } from './bytes';

const U = 0x75;

/** Whether the @ at `at` has a name before it and a dot in the word after it. This rules out Python decorators. */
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

/** Whether some JSON may have `>>>`: three in a row, or the start of `\u003e`, as Go writes each. */
export function mayHaveDoctest(start: usize, end: usize, hasRareEscape: bool): bool {
  if (!hasRareEscape && !mayHaveSignPair(start, end)) return false;
  const prompts = vectorOf(0x3e);
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const next = v128.load(at, 1);
    const isPrompt = v128.and(
      v128.and(i8x16.eq(bytes, prompts), i8x16.eq(next, prompts)),
      i8x16.eq(v128.load(at, 2), prompts),
    );
    const isUnicodeEscape = v128.and(i8x16.eq(bytes, vectorOf(BACKSLASH)), i8x16.eq(next, vectorOf(U)));
    const isEscapedSign = v128.and(isUnicodeEscape, i8x16.eq(v128.load(at, 4), vectorOf(0x33)));
    if ((i8x16.bitmask(v128.or(isPrompt, isEscapedSign)) & firstBits(end - at)) !== 0) return true;
  }
  return false;
}

/** Of three `>` in a row, two start at an even offset. Looking for such a pair takes a third as many loads. */
function mayHaveSignPair(start: usize, end: usize): bool {
  const signs = vectorOf(0x3e);
  let pairs = vectorOf(0);
  for (let at = start; at < end; at += 32)
    pairs = v128.or(pairs, v128.or(i16x8.eq(v128.load(at), signs), i16x8.eq(v128.load(at, 16), signs)));
  return v128.any_true(pairs);
}

// Parts of words as little-endian integers. In order: "licen", "hereb", "ribut", "spdx", "ache", "blic" and "dist".
const LICENSE: u64 = 0x6e_65_63_69_6c;
const HEREBY: u64 = 0x62_65_72_65_68;
const REDISTRIBUTION: u64 = 0x74_75_62_69_72;
const SPDX = 0x78_64_70_73;
const APACHE = 0x65_68_63_61;
const PUBLIC = 0x63_69_6c_62;
const DIST = 0x74_73_69_64;

/** Whether the text may contain "hereby", "redistribution", or "licence" after "SPDX", "Apache" or "Public". */
export function mayHaveHeader(start: usize, end: usize): bool {
  const lower = vectorOf(LOWER);
  for (let at = start; at < end; at += 16) {
    const first = v128.or(v128.load(at), lower);
    const third = v128.or(v128.load(at, 2), lower);
    const fifth = v128.or(v128.load(at, 4), lower);
    const candidates = v128.or(
      matchLetters(first, third, fifth, LICENSE),
      v128.or(matchLetters(first, third, fifth, HEREBY), matchLetters(first, third, fifth, REDISTRIBUTION)),
    );
    if (!v128.any_true(candidates)) continue;
    for (let found = i8x16.bitmask(candidates) & firstBits(end - at); found !== 0; found &= found - 1) {
      if (isHeaderWord(at + ctz(found), start)) return true;
    }
  }
  return false;
}

/** Marks each of 16 positions at which the first, third and fifth letters are those of `word`. */
function matchLetters(first: v128, third: v128, fifth: v128, word: u64): v128 {
  const outer = v128.and(
    i8x16.eq(first, vectorOf((word & 0xff) as i32)),
    i8x16.eq(fifth, vectorOf((word >> 32) as i32)),
  );
  return v128.and(outer, i8x16.eq(third, vectorOf(((word >> 16) & 0xff) as i32)));
}

function isHeaderWord(at: usize, start: usize): bool {
  const word = (load<u64>(at) | 0x20_20_20_20_20) & 0xff_ff_ff_ff_ff;
  if (word === REDISTRIBUTION) return fourLetters(at - 4) === DIST && (byteAt(at - 5) | LOWER) === 0x65;
  if (word !== LICENSE) return word === HEREBY;
  let last = at - 1;
  while (last > start && (!(isLetter(byteAt(last)) || isDigit(byteAt(last))) || byteAt(last - 1) === BACKSLASH)) last--;
  const before = fourLetters(last - 3);
  // If the previous "word" is really the digits of a \u escape, report a match without looking further back.
  return before === SPDX || before === APACHE || before === PUBLIC || byteAt(last - 5) === BACKSLASH;
}

function fourLetters(at: usize): i32 {
  return load<i32>(at) | 0x20_20_20_20;
}

/**
 * Returns an address at least `characters` characters into a JSON string, or else the string's end. It may overshoot,
 * because it only estimates the extra bytes of escapes and of characters beyond ASCII.
 */
export function skipCharacters(start: usize, end: usize, characters: i32): usize {
  if (end - start <= (characters as usize)) return end;
  const backslashes = vectorOf(BACKSLASH);
  const letterUs = vectorOf(U);
  let at = start;
  for (let remaining = characters; at < end && remaining > -16; at += 16) {
    const bytes = v128.load(at);
    const escapes = i8x16.eq(bytes, backslashes);
    const unicodeEscapes = v128.and(escapes, i8x16.eq(v128.load(at, 1), letterUs));
    remaining -= 16 - popcnt(i8x16.bitmask(v128.or(escapes, bytes))) - 4 * popcnt(i8x16.bitmask(unicodeEscapes));
  }
  return min(at, end);
}
