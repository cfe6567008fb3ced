import { DatasheetError } from './failure.ts';
import type { Place } from './position.ts';

export const NOT_UTF8 =
  'This is not UTF-8 text. Save the file again with the encoding UTF-8 (in Excel, as "CSV UTF-8").';

const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder('utf-8');

/** Decodes a user's file as UTF-8, and drops any byte-order mark. Throws if the bytes are not valid UTF-8. */
export function decode(bytes: Uint8Array, place: Place): string {
  try {
    return strict.decode(bytes);
  } catch {
    throw new DatasheetError('bad-input', NOT_UTF8, place);
  }
}

/** Decodes bytes that the user cannot be asked to mend. Bad bytes become U+FFFD, and line ends become LF. */
export function decodeLeniently(bytes: Uint8Array): string {
  return withLf(lenient.decode(bytes));
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
