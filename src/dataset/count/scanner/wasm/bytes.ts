const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const AT_SIGN = 0x40;
export const OPEN_LIST = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_LIST = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
/** The bit that makes an ASCII letter lower case. */
export const LOWER = 0x20;

export function byteAt(at: usize): i32 {
  return load<u8>(at) as i32;
}

export function isBetween(value: i32, low: i32, high: i32): bool {
  return ((value - low) as u32) <= ((high - low) as u32);
}

export function isDigit(byte: i32): bool {
  return isBetween(byte, ZERO, ZERO + 9);
}

export function isLetter(byte: i32): bool {
  return isBetween(byte | LOWER, 0x61, 0x7a);
}

export function skipSpaces(from: usize): usize {
  let at = from;
  while (byteAt(at) === SPACE || byteAt(at) === TAB) at++;
  return at;
}

export function skipDigits(from: usize): usize {
  let at = from;
  while (isDigit(byteAt(at))) at++;
  return at;
}

/**
 * Copies the bytes between `from` and `end` to `to`, and returns the end of the copy. It copies 16 bytes at a time, so
 * it may write past that end. `memory.copy` is avoided because it calls out of WebAssembly.
 */
export function append(to: usize, from: usize, end: usize): usize {
  for (let offset: usize = 0; from + offset < end; offset += 16) v128.store(to + offset, v128.load(from + offset));
  return to + end - from;
}

/**
 * Returns a vector of 16 copies of an ASCII byte. The vector is loaded from a table, because V8 rebuilds a constant
 * vector at each use but keeps a loaded one in a register.
 */
export function vectorOf(byte: i32): v128 {
  return v128.load(VECTORS + (byte << 4));
}

const VECTORS = memory.data(128 * 16, 16);
for (let byte = 0; byte < 128; byte++) v128.store(VECTORS + (byte << 4), i8x16.splat(byte as i8));

/** Returns a bitmask that selects the first `count` bytes of a vector. */
export function firstBits(count: usize): i32 {
  return count >= 16 ? 0xffff : (1 << (count as i32)) - 1;
}
