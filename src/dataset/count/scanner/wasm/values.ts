// Validates JSON values. Each function takes the address where a piece of JSON starts, and returns the address just
// past it, or 0 if it is invalid.
import {
  BOOLEAN,
  EMPTY_LIST,
  EMPTY_OBJECT,
  EMPTY_TEXT,
  MAX_DEPTH,
  NULL,
  NUMBER,
  OBJECT,
  OTHER_LIST,
  OTHER_TEXT,
  TEXT,
  TEXT_LIST,
} from '../protocol';
import {
  byteAt,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  DOT,
  isBetween,
  LOWER,
  MINUS,
  OPEN_LIST,
  OPEN_OBJECT,
  PLUS,
  QUOTE,
  skipDigits,
  skipSpaces,
  ZERO,
} from './bytes';
import { skipString, textType } from './strings';

// The texts "null", "true" and "fals" as little-endian integers.
const NULL_WORD = 0x6c_6c_75_6e;
const TRUE_WORD = 0x65_75_72_74;
const FALSE_WORD = 0x73_6c_61_66;
const E = 0x65;

/** The type of the value that was skipped last. */
export let lastType = NULL;

export function skipValue(at: usize, depth: i32): usize {
  const first = byteAt(at);
  if (first === QUOTE) {
    const end = skipString(at);
    if (end !== 0) lastType = textType(at, end);
    return end;
  }
  if (first === OPEN_LIST || first === OPEN_OBJECT) {
    if (depth === MAX_DEPTH) return 0;
    return first === OPEN_LIST ? skipList(at, depth + 1) : skipObject(at, depth + 1);
  }
  const word = load<i32>(at);
  lastType = word === NULL_WORD ? NULL : BOOLEAN;
  if (word === NULL_WORD || word === TRUE_WORD) return at + 4;
  if (word === FALSE_WORD) return byteAt(at + 4) === E ? at + 5 : 0;
  lastType = NUMBER;
  return skipNumber(at);
}

function skipNumber(start: usize): usize {
  let at = byteAt(start) === MINUS ? start + 1 : start;
  at = byteAt(at) === ZERO ? at + 1 : skipRequiredDigits(at);
  if (at !== 0 && byteAt(at) === DOT) at = skipRequiredDigits(at + 1);
  if (at === 0 || (byteAt(at) | LOWER) !== E) return at;
  return skipRequiredDigits(byteAt(at + 1) === PLUS || byteAt(at + 1) === MINUS ? at + 2 : at + 1);
}

function skipRequiredDigits(at: usize): usize {
  const end = skipDigits(at);
  return end === at ? 0 : end;
}

function skipList(start: usize, depth: i32): usize {
  let at = skipSpaces(start + 1);
  lastType = EMPTY_LIST;
  if (byteAt(at) === CLOSE_LIST) return at + 1;
  let hasText = false;
  let hasOther = false;
  for (;;) {
    at = skipValue(at, depth);
    if (at === 0) return 0;
    if (lastType === TEXT) hasText = true;
    if (!isBetween(lastType, EMPTY_TEXT, OTHER_TEXT)) hasOther = true;
    at = skipSpaces(at);
    if (byteAt(at) !== COMMA) break;
    at = skipSpaces(at + 1);
  }
  lastType = hasText && !hasOther ? TEXT_LIST : OTHER_LIST;
  return byteAt(at) === CLOSE_LIST ? at + 1 : 0;
}

function skipObject(start: usize, depth: i32): usize {
  let at = skipSpaces(start + 1);
  lastType = EMPTY_OBJECT;
  if (byteAt(at) === CLOSE_OBJECT) return at + 1;
  for (;;) {
    at = skipColon(skipName(at));
    if (at !== 0) at = skipValue(at, depth);
    if (at === 0) return 0;
    at = skipSpaces(at);
    if (byteAt(at) !== COMMA) break;
    at = skipSpaces(at + 1);
  }
  lastType = OBJECT;
  return byteAt(at) === CLOSE_OBJECT ? at + 1 : 0;
}

export function skipName(at: usize): usize {
  return byteAt(at) === QUOTE ? skipString(at) : 0;
}

/**
 * Skips the colon after a name, and returns where the value starts. Returns 0 if `nameEnd` is 0 or no colon follows.
 */
export function skipColon(nameEnd: usize): usize {
  if (nameEnd === 0) return 0;
  const at = skipSpaces(nameEnd);
  return byteAt(at) === COLON ? skipSpaces(at + 1) : 0;
}
