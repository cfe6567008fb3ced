import { DatasheetError } from './failure.ts';
import type { Place } from './position.ts';

export const NOT_UTF8 =
  'This is not UTF-8 text. Save the file again with the encoding UTF-8 (in Excel, as "CSV UTF-8").';

const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder('utf-8');

/** The text of something that the user wrote, without a byte-order mark. */
export function decode(bytes: Uint8Array, place: Place): string {
  try {
    return strict.decode(bytes);
  } catch {
    throw new DatasheetError('bad-input', NOT_UTF8, place);
  }
}

/** Text to search or compare, from bytes that are not the user's to mend. Bad bytes become U+FFFD. */
export function decodeLeniently(bytes: Uint8Array): string {
  return withLf(lenient.decode(bytes));
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
