import { EMPTY_TEXT, OTHER_TEXT, TEXT } from '../protocol';
import { AT_SIGN, BACKSLASH, byteAt, isBetween, isDigit, LOWER, QUOTE, SLASH, SPACE, vectorOf, ZERO } from './bytes';
import { mayBeAddress } from './patterns';

const N = 0x6e;
const U = 0x75;

/**
 * The first and the last @ that may belong to an email address, in the strings skipped since `resetPatterns`.
 * `firstAtSign` is 0 if there is none.
 */
export let firstAtSign: usize = 0;
export let lastAtSign: usize = 0;
/** Whether a string skipped since `resetPatterns` writes a letter as a \u escape, which could hide a header's word. */
export let hasEscapedLetters = false;
/** Whether a string skipped since `resetPatterns` has any \u escape, or an escaped slash. */
export let hasRareEscape = false;

export function resetPatterns(): void {
  firstAtSign = 0;
  hasEscapedLetters = false;
  hasRareEscape = false;
}

function noteAtSign(at: usize): void {
  if (firstAtSign === 0) firstAtSign = at;
  lastAtSign = at;
}

/**
 * Skips the string whose opening quote is at `opening`. Returns the address just past its closing quote, or 0 if the
 * string is invalid. The host checks the UTF-8.
 */
export function skipString(opening: usize): usize {
  const quotes = vectorOf(QUOTE);
  const backslashes = vectorOf(BACKSLASH);
  const letterNs = vectorOf(N);
  const atSigns = vectorOf(AT_SIGN);
  const lastControls = vectorOf(SPACE - 1);
  let at = opening + 1;
  while (byteAt(at) !== QUOTE) {
    // Stop at a control character, an @, the byte before an unescaped quote, or an escape. Do not stop at \n or \",
    // which are very common in source code.
    let stops = 0;
    for (; stops === 0; at += 16) {
      const bytes = v128.load(at);
      const next = v128.load(at, 1);
      const isBackslash = i8x16.eq(bytes, backslashes);
      const isControlOrAtSign = v128.or(i8x16.eq(i8x16.min_u(bytes, lastControls), bytes), i8x16.eq(bytes, atSigns));
      const isEscapeOrEnd = v128.xor(v128.andnot(isBackslash, i8x16.eq(next, letterNs)), i8x16.eq(next, quotes));
      stops = i8x16.bitmask(v128.or(isControlOrAtSign, isEscapeOrEnd));
    }
    at += ctz(stops) - 16;

    const byte = byteAt(at);
    if (byte < SPACE) return 0;
    if (byte === AT_SIGN && mayBeAddress(at)) noteAtSign(at);
    at = byte === BACKSLASH ? skipEscape(at) : at + 1;
    if (at === 0) return 0;
  }
  return at + 1;
}

function skipEscape(at: usize): usize {
  const letter = byteAt(at + 1);
  if (letter === U || letter === SLASH) hasRareEscape = true;
  if (letter !== U) {
    const isControl = letter === 0x62 || letter === 0x66 || letter === N || letter === 0x72 || letter === 0x74;
    return isControl || letter === BACKSLASH || letter === QUOTE || letter === SLASH ? at + 2 : 0;
  }
  const code = codeOf(at);
  if (code === AT_SIGN) noteAtSign(at);
  if (isBetween(code, AT_SIGN + 1, 0x7a)) hasEscapedLetters = true;
  return code < 0 ? 0 : at + 6;
}

/** Returns the code unit that the \u escape at `at` stands for, or -1 if the escape is invalid. */
export function codeOf(at: usize): i32 {
  let code = 0;
  for (let offset: usize = 2; offset < 6; offset++) {
    const byte = byteAt(at + offset);
    if (!isDigit(byte) && !isBetween(byte | LOWER, 0x61, 0x66)) return -1;
    code = code * 16 + (isDigit(byte) ? byte - ZERO : (byte | LOWER) - 0x61 + 10);
  }
  return code;
}

/** Classifies a valid string as `TEXT`, `OTHER_TEXT` or `EMPTY_TEXT`. */
export function textType(opening: usize, end: usize): i32 {
  for (let at = opening + 1; at < end - 1; at++) {
    const byte = byteAt(at);
    if (byte !== BACKSLASH) {
      if (provesNotEmpty(byte)) return TEXT;
    } else if (byteAt(at + 1) !== U) at++;
    else {
      const code = codeOf(at);
      if (isBetween(code, 0xc0, 0x167f) || (code > 0x3000 && code !== 0xfeff)) return TEXT;
      at += 5;
    }
  }
  return end - opening === 2 ? EMPTY_TEXT : OTHER_TEXT;
}

/**
 * Whether this byte starts a character that proves a string is not empty. That excludes the letters of R's `NA`, and
 * every range of Unicode that contains a space.
 */
function provesNotEmpty(byte: i32): bool {
  if (byte < 0x80) return byte > SPACE && byte !== 0x4e && byte !== 0x41;
  return isBetween(byte, 0xc3, 0xe0) || (byte >= 0xe4 && byte !== 0xef);
}
