import { FOR_ADDRESS, OBJECT, OTHER_LIST, OTHER_TEXT, TEXT, TEXT_LIST } from './protocol.ts';
import type { Field, WasmScanner } from './wasm-scanner.ts';

/** A value shorter than this is left as it is, because parsing it takes less time than cutting it out. */
const LONG_BYTES = 256;

/** The short JSON that replaces a long value, by the value's type. */
const PLACEHOLDERS = new Map([
  [TEXT, '"x"'],
  [OTHER_TEXT, '"x"'],
  [TEXT_LIST, '["x"]'],
  [OTHER_LIST, '[0]'],
  [OBJECT, '{"x":0}'],
]);

/**
 * `findAddresses` reads up to 265 characters before an @, and 40 after the domain. In JSON, a character takes up to six
 * bytes.
 */
const BYTES_BEFORE_AT = 6 * 265;
const BYTES_AFTER_DOMAIN = 6 * 40;
const SPACE = 32;

/**
 * Returns the scanner's current line with its long values shortened, so that it is quick to parse. The fields whose
 * indexes are in `kept` stay whole. A field that may match `pattern` (`FOR_ADDRESS` or `FOR_HEADER`) keeps the text
 * needed to test the match. Any other long value becomes a placeholder of the same type.
 */
export function abridge(wasm: WasmScanner, kept: ReadonlySet<number>, pattern: number): string {
  let text = '';
  let from = wasm.lineStart;
  for (const field of wasm.fields(LONG_BYTES)) {
    if (kept.has(field.index)) continue;
    const short = field.patterns & pattern ? excerpt(wasm, field, pattern) : PLACEHOLDERS.get(field.type);
    if (short === undefined) continue;
    text += wasm.text(from, field.start) + short;
    from = field.end;
  }
  return text + wasm.text(from, wasm.lineEnd);
}

/**
 * Returns, as JSON, the part of a string field that may match `pattern`. It cuts at spaces, which are never inside an
 * escape or a multi-byte character. Returns undefined if the field is not a string.
 */
function excerpt(wasm: WasmScanner, field: Field, pattern: number): string | undefined {
  if (field.type !== TEXT && field.type !== OTHER_TEXT) return undefined;
  const start = field.start + 1;
  const bytes = wasm.bytes(start, field.end - 1);
  const spaceAfter = (offset: number): number => bytes.indexOf(SPACE, offset) + 1 || bytes.length;
  const spaceBefore = (offset: number): number => (offset > 0 ? Math.max(bytes.lastIndexOf(SPACE, offset), 0) : 0);
  const slice = (from: number, to: number): string => `"${bytes.toString('utf8', from, to)}"`;
  if (pattern !== FOR_ADDRESS) return slice(0, spaceAfter(field.headEnd - start));
  const domainEnd = spaceAfter(field.lastAtSign - start);
  return slice(spaceBefore(field.firstAtSign - start - BYTES_BEFORE_AT), spaceAfter(domainEnd + BYTES_AFTER_DOMAIN));
}
