// Validates one line of JSON, and records each top-level field's position and type in the table at `FIELDS`.
import { FOR_ADDRESS, FOR_HEADER, HAS_RARE_ESCAPE, LINE, MAX_FIELDS, OTHER_TEXT, TEXT } from '../protocol';
import { byteAt, CLOSE_OBJECT, COMMA, firstBits, OPEN_OBJECT, skipSpaces } from './bytes';
import { Field, fieldAt } from './fields';
import { skipLineEnd } from './lines';
import { mayHaveHeader, skipCharacters } from './patterns';
import { firstAtSign, hasEscapedLetters, hasRareEscape, lastAtSign, resetPatterns } from './strings';
import { lastType, skipColon, skipName, skipValue } from './values';

class Line {
  number: i32 = 0;
  start: usize = 0;
  end: usize = 0;
  fields: i32 = 0;
}

/** A string of at most this many bytes, counting its quotes, is too short to hold a licence header. */
const SHORT_TEXT: usize = 27;

export const line = changetype<Line>(LINE);
/** The `patterns` flags of all the current line's fields, combined. */
export let linePatterns = 0;
/** Whether the current line has the same field names and types as the previous line. */
export let hasPreviousShape: bool = false;

/**
 * Reads the line at `start` and returns its end, or 0 unless the line is a single JSON object with a field.
 * `hasPrevious` says that the field table still describes the previous line. Most files have the same names on every
 * line, so the text between two values is then compared with the previous line's, and parsed only if it differs.
 */
export function readRecord(start: usize, hasPrevious: bool, headLength: i32): usize {
  const previousFields = hasPrevious ? line.fields : 0;
  let isSameShape = hasPrevious;
  let previousEnd = line.start;
  let at = start;
  let count = 0;
  line.start = start;
  linePatterns = 0;
  for (; ; count++) {
    const field = fieldAt(count);
    if (count < previousFields && isSameText(at, previousEnd, field.start)) at += field.start - previousEnd;
    else {
      at = skipSpaces(at);
      if (count > 0 && byteAt(at) === CLOSE_OBJECT) break;
      if (count === MAX_FIELDS || byteAt(at) !== (count === 0 ? OPEN_OBJECT : COMMA)) return 0;
      at = skipColon(skipName(skipSpaces(at + 1)));
      if (at === 0) return 0;
      isSameShape = false;
    }
    previousEnd = field.end;
    field.start = at;
    resetPatterns();
    at = skipValue(at, 1);
    if (at === 0) return 0;
    if (field.type !== lastType) isSameShape = false;
    field.end = at;
    field.type = lastType;
    notePatterns(field, headLength);
  }
  hasPreviousShape = isSameShape && count === previousFields;
  line.fields = count;
  return skipLineEnd(skipSpaces(at + 1));
}

function isSameText(at: usize, start: usize, end: usize): bool {
  for (let offset: usize = 0; start + offset < end; offset += 16) {
    const differences = i8x16.bitmask(i8x16.ne(v128.load(at + offset), v128.load(start + offset)));
    if ((differences & firstBits(end - start - offset)) !== 0) return false;
  }
  return true;
}

function notePatterns(field: Field, headLength: i32): void {
  let patterns = hasRareEscape ? HAS_RARE_ESCAPE : 0;
  if (firstAtSign !== 0) {
    patterns |= FOR_ADDRESS;
    field.firstAtSign = firstAtSign;
    field.lastAtSign = lastAtSign;
  }
  if (headLength > 0 && (lastType === TEXT || lastType === OTHER_TEXT) && field.end - field.start > SHORT_TEXT) {
    field.headEnd = skipCharacters(field.start + 1, field.end - 1, headLength);
    if (hasEscapedLetters || mayHaveHeader(field.start + 1, field.headEnd)) patterns |= FOR_HEADER;
  }
  field.patterns = patterns;
  linePatterns |= patterns;
}
