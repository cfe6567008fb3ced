// The host reads dates. This only tells, for the two usual forms, which of them must fall on one day.
import { NUMBER, TEXT } from '../protocol';
import { byteAt, COLON, DOT, isDigit, MINUS, PLUS, SPACE, skipDigits, ZERO } from './bytes';
import { Field } from './fields';

const DAY_MINUTES = 24 * 60;
const T = 0x54;
const Z = 0x5a;

/** A number that only dates of one UTC day share, or -1. */
export function dayOf(field: Field): i64 {
  if (field.type === NUMBER) return epochDay(field.start, field.end);
  return field.type === TEXT && field.end - field.start >= 21 ? isoDay(field.start + 1, field.end - 1) : -1;
}

/** Seconds or milliseconds from 2001 to 2030. Ten digits that start with 19 or 20 could be a date. */
function epochDay(start: usize, end: usize): i64 {
  if ((end - start !== 10 && end - start !== 13) || skipDigits(start) !== end || twoDigits(start) >= 19) return -1;
  let seconds: i64 = 0;
  for (let at = start; at < start + 10; at++) seconds = seconds * 10 + byteAt(at) - ZERO;
  return seconds / 86_400;
}

/** 2026-08-19T23:30:00.5-02:00, as the day that is written and how many days the zone moves it by. */
function isoDay(start: usize, end: usize): i64 {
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
  const shift = (hour * 60 + minute - offset + DAY_MINUTES) / DAY_MINUTES;
  return (((((century * 100 + year) * 100 + month) * 100 + day) as i64) << 20) | ((shift + 1) << 16);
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
