// Copies the records' keys (ids and fingerprints) into a batch. The host reads any key that needs normalising.
import {
  BATCH_COLUMNS,
  BATCH_LINES,
  BATCH_ROWS,
  COLUMN_BYTES,
  EMPTY_TEXT,
  HOST_READS,
  NULL,
  NUMBER,
  TEXT,
} from '../protocol';
import { append, BACKSLASH, byteAt, firstBits, SLASH, SPACE, skipDigits, vectorOf } from './bytes';
import { fieldIn, lengthOf, nextList } from './fields';
import { takeKeyBatch } from './host';

const IDS = BATCH_COLUMNS + BATCH_ROWS;
const FINGERPRINTS = IDS + COLUMN_BYTES;
const MAX_BYTES: usize = 255;

let rows = 0;
let idsEnd: usize = IDS;
let fingerprintsEnd: usize = FINGERPRINTS;

/**
 * Adds the current line's id and fingerprint to the batch. Returns false if the host must read them instead. `lists`
 * points to the plan's list of id fields, which is followed by its list of fingerprint fields.
 */
export function addKeysToBatch(lists: usize, line: i32): bool {
  const idEnd = copyKey(lists, idsEnd);
  const fingerprintEnd = copyKey(nextList(lists), fingerprintsEnd);
  if (idEnd === 0 || fingerprintEnd === 0) return false;
  if (idEnd === idsEnd && fingerprintEnd === fingerprintsEnd) return true;
  store<i32>(BATCH_LINES + rows * 4, line);
  store<u8>(BATCH_COLUMNS + rows, (idEnd - idsEnd) as u8);
  store<u8>(BATCH_COLUMNS + COLUMN_BYTES + rows, (fingerprintEnd - fingerprintsEnd) as u8);
  idsEnd = idEnd;
  fingerprintsEnd = fingerprintEnd;
  if (++rows === BATCH_ROWS) flushKeys();
  return true;
}

export function flushKeys(): void {
  if (rows > 0) takeKeyBatch(rows, (idsEnd - IDS) as i32, (fingerprintsEnd - FINGERPRINTS) as i32);
  rows = 0;
  idsEnd = IDS;
  fingerprintsEnd = FINGERPRINTS;
}

/**
 * Copies a key's fields to `to`, joined with slashes, and returns the end of the copy. Returns `to` if any field is
 * empty, and 0 if the host must read the key instead.
 */
function copyKey(list: usize, to: usize): usize {
  if (lengthOf(list) === HOST_READS) return 0;
  let end = to;
  for (let index = 0; index < lengthOf(list); index++) {
    const field = fieldIn(list, index);
    if (field.type === NULL || field.type === EMPTY_TEXT) return to;
    const quote: usize = field.type === TEXT ? 1 : 0;
    const from = field.start + quote;
    const until = field.end - quote;
    if (index > 0) store<u8>(end++, SLASH);
    if (end - to + until - from > MAX_BYTES) return 0;
    if (field.type === NUMBER ? skipDigits(from) !== until : field.type !== TEXT || !isNormalized(from, until))
      return 0;
    end = append(end, from, until);
  }
  return end;
}

/** Whether a string can be used as it is: it is ASCII, with no escape and no space at either end. */
function isNormalized(start: usize, end: usize): bool {
  let specialBytes = 0;
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    specialBytes |= i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, vectorOf(BACKSLASH)))) & firstBits(end - at);
  }
  return specialBytes === 0 && byteAt(start) !== SPACE && byteAt(end - 1) !== SPACE;
}
