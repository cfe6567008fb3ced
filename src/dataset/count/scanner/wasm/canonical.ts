// Writes the current line as `canonicalJson` would, for the host to hash. Strings are nearly all of a large record, and
// this spares the host parsing them and writing them again.
import { HAS_RARE_ESCAPE } from '../protocol';
import { append, BACKSLASH, byteAt, isBetween, QUOTE, SLASH, SPACE, vectorOf } from './bytes';
import { fieldAt } from './fields';
import { codeOf } from './strings';

const U = 0x75;

/**
 * Copies a string field as `JSON.stringify` would write it, and returns the end of the copy. Returns 0 if the string has
 * a \u escape of a control character or a lone surrogate, which the host must then write.
 */
export function appendCanonicalText(to: usize, index: i32): usize {
  const field = fieldAt(index);
  if ((field.patterns & HAS_RARE_ESCAPE) === 0) return append(to, field.start, field.end);
  let at = field.start;
  let end = to;
  while (at < field.end) {
    const bytes = v128.load(at);
    v128.store(end, bytes);
    const size = min<usize>(ctz(i8x16.bitmask(i8x16.eq(bytes, vectorOf(BACKSLASH))) | 0x10000), field.end - at);
    at += size;
    end += size;
    if (at === field.end || byteAt(at) !== BACKSLASH) continue;
    const letter = byteAt(at + 1);
    if (letter !== U) {
      if (letter !== SLASH) store<u8>(end++, BACKSLASH);
      store<u8>(end++, letter as u8);
      at += 2;
      continue;
    }
    let code = codeOf(at);
    at += 6;
    if (isBetween(code, 0xd800, 0xdbff) && byteAt(at) === BACKSLASH && byteAt(at + 1) === U) {
      if (!isBetween(codeOf(at), 0xdc00, 0xdfff)) return 0;
      code = 0x10000 + ((code - 0xd800) << 10) + codeOf(at) - 0xdc00;
      at += 6;
    }
    if (code < SPACE || isBetween(code, 0xd800, 0xdfff)) return 0;
    if (code === QUOTE || code === BACKSLASH) store<u8>(end++, BACKSLASH);
    end = appendUtf8(end, code);
  }
  return end;
}

function appendUtf8(to: usize, code: i32): usize {
  const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  store<u8>(to, (following === 0 ? code : (0xff80 >> following) | (code >> (6 * following))) as u8);
  for (let index = 1; index <= following; index++)
    store<u8>(to + index, (0x80 | ((code >> (6 * (following - index))) & 0x3f)) as u8);
  return to + following + 1;
}
