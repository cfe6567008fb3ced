// Reads one line into the table of fields.
import { FOR_ADDRESS, FOR_HEADER, LINE, MAX_FIELDS, OTHER_TEXT, TEXT } from '../protocol';
import { byteAt, CLOSE_OBJECT, COMMA, firstBits, OPEN_OBJECT, skipSpaces } from './bytes';
import { Field, fieldAt } from './fields';
import { skipLineEnd } from './lines';
import { mayHaveHeader, skipCharacters } from './signs';
import { firstAt, forgetSigns, hidesLetters, lastAt } from './strings';
import { lastType, skipColon, skipName, skipValue } from './values';

class Line {
  number: i32 = 0;
  start: usize = 0;
  end: usize = 0;
  fields: i32 = 0;
}

/** No header fits in a string this short, with its quotes. */
const SHORT_TEXT: usize = 27;

export const line = changetype<Line>(LINE);
export let lineSigns = 0;
/** Whether the line has the names and types of the one before. */
export let isLikeLast: bool = false;

/**
 * Gives the end of the line, or 0 if it is not one object. With `hasLast`, the table still holds the line before, and
 * what lies between two values is first compared with what lay there: most files have the same names on every line.
 */
export function readRecord(start: usize, hasLast: bool, headLength: i32): usize {
  const lastFields = hasLast ? line.fields : 0;
  let isLike = hasLast;
  let lastEnd = line.start;
  let at = start;
  let count = 0;
  line.start = start;
  lineSigns = 0;
  for (; ; count++) {
    const field = fieldAt(count);
    if (count < lastFields && isSameText(at, lastEnd, field.start)) at += field.start - lastEnd;
    else {
      at = skipSpaces(at);
      if (count > 0 && byteAt(at) === CLOSE_OBJECT) break;
      if (count === MAX_FIELDS || byteAt(at) !== (count === 0 ? OPEN_OBJECT : COMMA)) return 0;
      at = skipColon(skipName(skipSpaces(at + 1)));
      if (at === 0) return 0;
      isLike = false;
    }
    lastEnd = field.end;
    field.start = at;
    forgetSigns();
    at = skipValue(at, 1);
    if (at === 0) return 0;
    if (field.type !== lastType) isLike = false;
    field.end = at;
    field.type = lastType;
    noteSigns(field, headLength);
  }
  isLikeLast = isLike && count === lastFields;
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

function noteSigns(field: Field, headLength: i32): void {
  let signs = 0;
  if (firstAt !== 0) {
    signs = FOR_ADDRESS;
    field.firstAt = firstAt;
    field.lastAt = lastAt;
  }
  if (headLength > 0 && (lastType === TEXT || lastType === OTHER_TEXT) && field.end - field.start > SHORT_TEXT) {
    field.headEnd = skipCharacters(field.start + 1, field.end - 1, headLength);
    if (hidesLetters || mayHaveHeader(field.start + 1, field.headEnd)) signs |= FOR_HEADER;
  }
  field.signs = signs;
  lineSigns |= signs;
}
