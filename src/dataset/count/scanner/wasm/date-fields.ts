// Checks the fields that have held only dates so far. It accepts less than the host's `isIsoDate`, which decides the rest.
import { byteAt, COLON, DOT, isBetween, isDigit, MINUS, SPACE, skipDigits } from './bytes';
import { offsetOf, T, twoDigits } from './days';
import { fieldIn, lengthOf } from './fields';

const DAY_LENGTH: usize = 10;
const DAY_AND_TIME_LENGTH: usize = 19;
/** The length of a date-time with nanoseconds and a zone. The host takes nothing longer for a date. */
const MAX_LENGTH: usize = 35;

/** Whether some field in a plan's list may not be a date on the current line. */
export function hasDoubtfulDate(list: usize): bool {
  for (let index = 0; index < lengthOf(list); index++) {
    const field = fieldIn(list, index);
    if (!isCertainDate(field.start + 1, field.end - 1)) return true;
  }
  return false;
}

function isCertainDate(start: usize, end: usize): bool {
  const length = end - start;
  if (length === DAY_LENGTH) return isDay(start);
  if (length < DAY_AND_TIME_LENGTH || length > MAX_LENGTH) return false;
  return isDay(start) && isTime(start + DAY_LENGTH, end);
}

/** Whether the text at `at` is a YYYY-MM-DD that exists in every year. */
function isDay(at: usize): bool {
  const month = twoDigits(at + 5);
  // The months with 31 days are the odd ones up to July, and then the even ones.
  const lastDay = month === 2 ? 28 : 30 + ((month + (month >> 3)) & 1);
  const hasYear = twoDigits(at) >= 10 && twoDigits(at + 2) >= 0;
  const hasDashes = byteAt(at + 4) === MINUS && byteAt(at + 7) === MINUS;
  return hasYear && hasDashes && isBetween(month, 1, 12) && isBetween(twoDigits(at + 8), 1, lastDay);
}

/** Whether the text is the part of a date-time after its day, such as T23:30:00.5-02:00. */
function isTime(at: usize, end: usize): bool {
  if ((byteAt(at) !== T && byteAt(at) !== SPACE) || byteAt(at + 3) !== COLON || byteAt(at + 6) !== COLON) return false;
  if (!isBetween(twoDigits(at + 1), 0, 23) || !isBetween(twoDigits(at + 4), 0, 59) || twoDigits(at + 7) < 0)
    return false;
  const zone = byteAt(at + 9) === DOT && isDigit(byteAt(at + 10)) ? skipDigits(at + 10) : at + 9;
  return abs(offsetOf(zone, end)) <= 18 * 60;
}
