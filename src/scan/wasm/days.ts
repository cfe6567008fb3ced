// The host reads dates. This only tells, for the two usual forms, which of them one date can stand for.
import { NUMBER, TEXT } from '../protocol';
import { byteAt, COLON, DOT, isBetween, isDigit, MINUS, PLUS, SPACE, skipDigits, ZERO } from './bytes';
import { Field } from './fields';

const DAY_MINUTES = 24 * 60;
const T = 0x54;
const Z = 0x5a;

/** The earliest and the latest month seen, for each of the two date roles. */
const BOUNDS = memory.data(16, 4);

export function forgetDays(): void {
  for (let role = 0; role < 2; role++) {
    store<i32>(BOUNDS + 8 * role, 1 << 30);
    store<i32>(BOUNDS + 8 * role, 0, 4);
  }
}
forgetDays();

/** A number that dates share only if they are of one UTC day, or of one year and neither first nor last. Else -1. */
export function periodOf(field: Field, role: i32): i64 {
  if (field.type === NUMBER) return epochDay(field.start, field.end);
  return field.type === TEXT && field.end - field.start >= 21 ? isoPeriod(field.start + 1, field.end - 1, role) : -1;
}

/** Seconds or milliseconds from 2001 to 2030. Ten digits that start with 19 or 20 could be a date. */
function epochDay(start: usize, end: usize): i64 {
  if ((end - start !== 10 && end - start !== 13) || skipDigits(start) !== end || twoDigits(start) >= 19) return -1;
  let seconds: i64 = 0;
  for (let at = start; at < start + 10; at++) seconds = seconds * 10 + byteAt(at) - ZERO;
  return seconds / 86_400;
}

/** 2026-08-19T23:30:00.5-02:00, as its year, or as the day that is written and how far the zone moves that. */
function isoPeriod(start: usize, end: usize, role: i32): i64 {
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
  if (isInside(role, fullYear * 12 + month) && isOrdinary(month, day)) return (fullYear as i64) << 20;
  const shift = (hour * 60 + minute - offset + DAY_MINUTES) / DAY_MINUTES;
  return ((((fullYear * 100 + month) * 100 + day) as i64) << 20) | ((shift + 1) << 16);
}

/** Whether dates at least a whole month before and after this one have been seen. */
function isInside(role: i32, month: i32): bool {
  const first = load<i32>(BOUNDS + 8 * role);
  const last = load<i32>(BOUNDS + 8 * role, 4);
  if (month < first) store<i32>(BOUNDS + 8 * role, month);
  if (month > last) store<i32>(BOUNDS + 8 * role, month, 4);
  return first + 1 < month && month < last - 1;
}

/** A day that every year has, and that no zone moves into another year. */
function isOrdinary(month: i32, day: i32): bool {
  return isBetween(month, 1, 12) && isBetween(day, month === 1 ? 2 : 1, month === 2 ? 28 : 30);
}

/** In minutes. A whole day stands for a zone that cannot be read. */
function offsetOf(zone: usize, end: usize): i32 {
  const sign = byteAt(zone);
  if (zone === end || (zone + 1 === end && sign === Z)) return 0;
  const minutesAt = byteAt(zone + 3) === COLON ? zone + 4 : zone + 3;
  const hours = twoDigits(zone + 1);
  const minutes = twoDigits(minutesAt);
  if ((sign !== PLUS && sign !== MINUS) || minutesAt + 2 !== end || (hours | minutes) < 0) return DAY_MINUTES;
  return (sign === MINUS ? -1 : 1) * (hours * 60 + minutes);
}

function twoDigits(at: usize): i32 {
  return isDigit(byteAt(at)) && isDigit(byteAt(at + 1)) ? (byteAt(at) - ZERO) * 10 + byteAt(at + 1) - ZERO : -1;
}
