import { BACKSLASH, byteAt, CR, LF, QUOTE, SPACE, vectorOf } from '../bytes';

/**
 * Copies text from `from` to `to`, up to the first quote, backslash, control character or `other` byte. Returns how
 * many bytes that is. It may write up to 15 more.
 */
export function copyPlainText(to: usize, from: usize, other: i32): usize {
  const quotes = vectorOf(QUOTE);
  const backslashes = vectorOf(BACKSLASH);
  const lastControls = vectorOf(SPACE - 1);
  const others = vectorOf(other);
  let size: usize = 0;
  let stops = 0;
  for (; stops === 0; size += 16) {
    const bytes = v128.load(from + size);
    v128.store(to + size, bytes);
    const isControl = i8x16.eq(i8x16.min_u(bytes, lastControls), bytes);
    const isSign = v128.or(i8x16.eq(bytes, quotes), v128.or(i8x16.eq(bytes, backslashes), i8x16.eq(bytes, others)));
    stops = i8x16.bitmask(v128.or(isControl, isSign));
  }
  return size + ctz(stops) - 16;
}

/** Whether the byte at `at` is the last of a line end. */
export function endsLine(at: usize): bool {
  return byteAt(at) === LF || (byteAt(at) === CR && byteAt(at + 1) !== LF);
}

/** Writes a quote, a backslash or a control character as a JSON escape, and returns the end of that. */
export function writeEscape(to: usize, byte: i32): usize {
  store<u8>(to, BACKSLASH);
  const letter = byte === LF ? 0x6e : byte === CR ? 0x72 : byte === 0x09 ? 0x74 : byte;
  if (letter >= SPACE) {
    store<u8>(to, letter as u8, 1);
    return to + 2;
  }
  // These four bytes are "u000", or "u001" from 16 up.
  store<i32>(to, 0x30_30_30_75 + ((byte >> 4) << 24), 1);
  store<u8>(to, ((byte & 15) + ((byte & 15) < 10 ? 0x30 : 0x57)) as u8, 5);
  return to + 6;
}

/** Whether the character at `at` may be one that `trim` removes. */
export function mayBeSpace(at: usize): bool {
  const first = byteAt(at);
  if (first < 0xc2) return first <= SPACE;
  const second = byteAt(at + 1);
  // Dashes and curly quotes lie between the spaces of the block that starts at U+2000.
  if (first === 0xe2) return second <= 0x81 && (second === 0x81 || byteAt(at + 2) < 0x90 || byteAt(at + 2) > 0xa7);
  if (first === 0xe3) return second === 0x80 && byteAt(at + 2) === 0x80;
  return (
    (first === 0xc2 && second === 0xa0) || (first === 0xe1 && second === 0x9a) || (first === 0xef && second === 0xbb)
  );
}
