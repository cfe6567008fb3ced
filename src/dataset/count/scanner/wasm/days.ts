// Decides which dates can be counted as one group. It knows only Unix timestamps and ISO 8601 date-times, and leaves
// the real parsing of dates to the host.
import { NUMBER, TEXT } from '../protocol';
import { byteAt, COLON, DOT, isBetween, isDigit, MINUS, PLUS, SPACE, skipDigits, ZERO } from './bytes';
import { Field } from './fields';

const DAY_MINUTES = 24 * 60;
export const T = 0x54;
const Z = 0x5a;

/** The earliest and the latest month seen so far, for each of the three `DATE_ROLES`. */
const MONTH_RANGES = memory.data(24, 4);

export function resetMonthRanges(): void {
  for (let roleIndex = 0; roleIndex < 3; roleIndex++) {
    store<i32>(MONTH_RANGES + 8 * roleIndex, 1 << 30);
    store<i32>(MONTH_RANGES + 8 * roleIndex, 0, 4);
  }
}
resetMonthRanges();

/**
 * Returns the date's period, which is the number to group it by, or -1 if its format is not recognised. Two dates share
 * a period only if they are on the same UTC day, or are in the same year and neither can be the earliest or the latest
 * date. `roleIndex` is the role's place in `DATE_ROLES`.
 */
export function periodOf(field: Field, roleIndex: i32): i64 {
  if (field.type === NUMBER) return epochDay(field.start, field.end);
  return field.type === TEXT && field.end - field.start >= 21
    ? isoPeriod(field.start + 1, field.end - 1, roleIndex)
    : -1;
}

/**
 * Returns the day number of a Unix timestamp in seconds or milliseconds from 2001 to 2030, or else -1. The range stops
 * there because ten digits that start with 19 or 20 could also spell a calendar date.
 */
function epochDay(start: usize, end: usize): i64 {
  if ((end - start !== 10 && end - start !== 13) || skipDigits(start) !== end || twoDigits(start) >= 19) return -1;
  let seconds: i64 = 0;
  for (let at = start; at < start + 10; at++) seconds = seconds * 10 + byteAt(at) - ZERO;
  return seconds / 86_400;
}

/**
 * Returns the period of a date-time such as 2026-08-19T23:30:00.5-02:00, or -1. The period is the year, if that is
 * precise enough. Otherwise it is the written day, plus whether conversion to UTC moves that day back or forward.
 */
function isoPeriod(start: usize, end: usize, roleIndex: i32): i64 {
  const hasDashes = byteAt(start + 4) === MINUS && byteAt(start + 7) === MINUS;
  const hasColons = byteAt(start + 13) === COLON && byteAt(start + 16) === COLON;
  if (!hasDashes || !hasColons || (byteAt(start + 10) !== T && byteAt(start + 10) !== SPACE)) return -1;
  const century = twoDigits(start);
  const year = twoDigits(start + 2);
  const month = twoDigits(start + 5);
  const day = twoDigits(start + 8);
  const hour = twoDigits(start + 11);
  const minute = twoDigits(start + 14);
  if ((century | year | month | day | hour | minute | twoDigits(start + 17)) < 0 || hour > 23 || minute > 59) return -1;

  const zone = byteAt(start + 19) === DOT && isDigit(byteAt(start + 20)) ? skipDigits(start + 20) : start + 19;
  const offset = offsetOf(zone, end);
  if (abs(offset) > 18 * 60) return -1;
  const fullYear = century * 100 + year;
  if (isWithinSeenMonths(roleIndex, fullYear * 12 + month) && isSafeDay(month, day)) return (fullYear as i64) << 20;
  const dayShift = (hour * 60 + minute - offset + DAY_MINUTES) / DAY_MINUTES;
  return ((((fullYear * 100 + month) * 100 + day) as i64) << 20) | ((dayShift + 1) << 16);
}

/**
 * Adds a month to the range seen so far. Returns whether dates have already been seen at least a whole month before it
 * and a whole month after it.
 */
function isWithinSeenMonths(roleIndex: i32, month: i32): bool {
  const first = load<i32>(MONTH_RANGES + 8 * roleIndex);
  const last = load<i32>(MONTH_RANGES + 8 * roleIndex, 4);
  if (month < first) store<i32>(MONTH_RANGES + 8 * roleIndex, month);
  if (month > last) store<i32>(MONTH_RANGES + 8 * roleIndex, month, 4);
  return first + 1 < month && month < last - 1;
}

/** Whether this day exists in every year, and no time zone can move it into another year. */
function isSafeDay(month: i32, day: i32): bool {
  return isBetween(month, 1, 12) && isBetween(day, month === 1 ? 2 : 1, month === 2 ? 28 : 30);
}

/** Returns a time zone's offset in minutes. An unreadable zone gives a whole day, which the caller rejects. */
export function offsetOf(zone: usize, end: usize): i32 {
  const sign = byteAt(zone);
  if (zone === end || (zone + 1 === end && sign === Z)) return 0;
  const minutesAt = byteAt(zone + 3) === COLON ? zone + 4 : zone + 3;
  const hours = twoDigits(zone + 1);
  const minutes = twoDigits(minutesAt);
  if ((sign !== PLUS && sign !== MINUS) || minutesAt + 2 !== end || (hours | minutes) < 0) return DAY_MINUTES;
  return (sign === MINUS ? -1 : 1) * (hours * 60 + minutes);
}

export function twoDigits(at: usize): i32 {
  return isDigit(byteAt(at)) && isDigit(byteAt(at + 1)) ? (byteAt(at) - ZERO) * 10 + byteAt(at + 1) - ZERO : -1;
}
