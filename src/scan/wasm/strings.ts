import { EMPTY_TEXT, OTHER_TEXT, TEXT } from '../protocol';
import { AT_SIGN, all, BACKSLASH, byteAt, isBetween, isDigit, LOWER, QUOTE, SLASH, SPACE, ZERO } from './bytes';
import { mayBeAddress } from './signs';

const N = 0x6e;
const U = 0x75;

/** The first and the last place where an address may be, in the strings skipped since `forgetSigns`; or 0. */
export let firstAt: usize = 0;
export let lastAt: usize = 0;
/** Whether a letter in those strings is written as a \u escape, which would hide a word. */
export let hidesLetters = false;

export function forgetSigns(): void {
  firstAt = 0;
  hidesLetters = false;
}

function noteAt(at: usize): void {
  if (firstAt === 0) firstAt = at;
  lastAt = at;
}

/** From a string's opening quote to just past its closing one, or 0 if it is not valid. The host checks the UTF-8. */
export function skipString(opening: usize): usize {
  const quotes = all(QUOTE);
  const backslashes = all(BACKSLASH);
  const ns = all(N);
  const atSigns = all(AT_SIGN);
  const lastControls = all(SPACE - 1);
  let at = opening + 1;
  while (byteAt(at) !== QUOTE) {
    // Stop at a control, an @, the byte before a bare quote, or an escape other than the two that fill source code.
    let stops = 0;
    for (; stops === 0; at += 16) {
      const bytes = v128.load(at);
      const next = v128.load(at, 1);
      const isBackslash = i8x16.eq(bytes, backslashes);
      const isRare = v128.or(i8x16.eq(i8x16.min_u(bytes, lastControls), bytes), i8x16.eq(bytes, atSigns));
      const isOdd = v128.xor(v128.andnot(isBackslash, i8x16.eq(next, ns)), i8x16.eq(next, quotes));
      stops = i8x16.bitmask(v128.or(isRare, isOdd));
    }
    at += ctz(stops) - 16;

    const byte = byteAt(at);
    if (byte < SPACE) return 0;
    if (byte === AT_SIGN && mayBeAddress(at)) noteAt(at);
    at = byte === BACKSLASH ? skipEscape(at) : at + 1;
    if (at === 0) return 0;
  }
  return at + 1;
}

function skipEscape(at: usize): usize {
  const letter = byteAt(at + 1);
  if (letter !== U) {
    const isControl = letter === 0x62 || letter === 0x66 || letter === N || letter === 0x72 || letter === 0x74;
    return isControl || letter === BACKSLASH || letter === QUOTE || letter === SLASH ? at + 2 : 0;
  }
  const code = codeOf(at);
  if (code === AT_SIGN) noteAt(at);
  if (isBetween(code, AT_SIGN + 1, 0x7a)) hidesLetters = true;
  return code < 0 ? 0 : at + 6;
}

/** The code in a \u escape, or -1. */
function codeOf(at: usize): i32 {
  let code = 0;
  for (let offset: usize = 2; offset < 6; offset++) {
    const byte = byteAt(at + offset);
    if (!isDigit(byte) && !isBetween(byte | LOWER, 0x61, 0x66)) return -1;
    code = code * 16 + (isDigit(byte) ? byte - ZERO : (byte | LOWER) - 0x61 + 10);
  }
  return code;
}

/** The type of a valid string. */
export function textType(opening: usize, end: usize): i32 {
  for (let at = opening + 1; at < end - 1; at++) {
    const byte = byteAt(at);
    if (byte !== BACKSLASH) {
      if (isTelling(byte)) return TEXT;
    } else if (byteAt(at + 1) !== U) at++;
    else {
      const code = codeOf(at);
      if (isBetween(code, 0xc0, 0x167f) || (code > 0x3000 && code !== 0xfeff)) return TEXT;
      at += 5;
    }
  }
  return end - opening === 2 ? EMPTY_TEXT : OTHER_TEXT;
}

/** Whether a byte starts a character that is not N, A, or in a block of Unicode that has spaces. */
function isTelling(byte: i32): bool {
  if (byte < 0x80) return byte > SPACE && byte !== 0x4e && byte !== 0x41;
  return isBetween(byte, 0xc3, 0xe0) || (byte >= 0xe4 && byte !== 0xef);
}
