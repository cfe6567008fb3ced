// Copies ids and fingerprints into a run, where they need no tidying.
import {
  COLUMN_BYTES,
  EMPTY_TEXT,
  HOST_READS,
  NULL,
  NUMBER,
  RUN_COLUMNS,
  RUN_LINES,
  RUN_ROWS,
  TEXT,
} from '../protocol';
import { all, append, BACKSLASH, byteAt, firstBits, SLASH, SPACE, skipDigits } from './bytes';
import { fieldIn, lengthOf, nextList } from './fields';
import { takeRun } from './host';

const IDS = RUN_COLUMNS + RUN_ROWS;
const FINGERPRINTS = IDS + COLUMN_BYTES;
const MAX_BYTES: usize = 255;

let rows = 0;
let idsEnd: usize = IDS;
let fingerprintsEnd: usize = FINGERPRINTS;

/** `lists` are the fields of the id and then of the fingerprint. False if the host must read them. */
export function keepKeys(lists: usize, line: i32): bool {
  const idEnd = copyKey(lists, idsEnd);
  const fingerprintEnd = copyKey(nextList(lists), fingerprintsEnd);
  if (idEnd === 0 || fingerprintEnd === 0) return false;
  if (idEnd === idsEnd && fingerprintEnd === fingerprintsEnd) return true;
  store<i32>(RUN_LINES + rows * 4, line);
  store<u8>(RUN_COLUMNS + rows, (idEnd - idsEnd) as u8);
  store<u8>(RUN_COLUMNS + COLUMN_BYTES + rows, (fingerprintEnd - fingerprintsEnd) as u8);
  idsEnd = idEnd;
  fingerprintsEnd = fingerprintEnd;
  if (++rows === RUN_ROWS) endRun();
  return true;
}

export function endRun(): void {
  if (rows > 0) takeRun(rows, (idsEnd - IDS) as i32, (fingerprintsEnd - FINGERPRINTS) as i32);
  rows = 0;
  idsEnd = IDS;
  fingerprintsEnd = FINGERPRINTS;
}

/** Joins some fields with slashes. Gives the end of the copy, which is `to` if one is empty, or 0. */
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
    if (field.type === NUMBER ? skipDigits(from) !== until : field.type !== TEXT || !isTidy(from, until)) return 0;
    end = append(end, from, until);
  }
  return end;
}

/** ASCII, with no escape and no space at either end. */
function isTidy(start: usize, end: usize): bool {
  let untidy = 0;
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    untidy |= i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, all(BACKSLASH)))) & firstBits(end - at);
  }
  return untidy === 0 && byteAt(start) !== SPACE && byteAt(end - 1) !== SPACE;
}
