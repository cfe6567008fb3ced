import type { Settings } from '../config/schema.ts';

export type DateSettings = Settings['dates'];

/**
 * The result for a date that cannot be read. `needs` names the setting under `dates` that would make it readable, if
 * any.
 */
export interface DateProblem {
  needs?: 'order' | 'serial';
}

type Day = [year: number, month: number, day: number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** Hours from UTC of RFC 2822's zones and Central Europe's. Other names are ambiguous: IST alone has three meanings. */
const ZONES: Record<string, number> = {
  z: 0,
  ut: 0,
  utc: 0,
  gmt: 0,
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  cet: 1,
  cest: 2,
};
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d):\d\d(?:\.\d+)?(?:Z|([+-])(\d\d):?(\d\d))?)?$/;
const COMPACT = /^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:T?(\d\d)(\d\d)(\d\d)(.*))?$/i;
const CLOCK = /(?:(?<=\d)t|,? (?:at )?)(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?/;
const ZONE = new RegExp(
  `(?:(?<![a-z])(${Object.keys(ZONES).join('|')})\\b ?)?(?:([+-])(\\d\\d?):?(\\d\\d)?)?(?= \\d{4}$|$)`,
);
const DAY_MS = 86_400_000;
/** The length of an ISO 8601 date-time with nanoseconds and a zone. */
const MAX_ISO_LENGTH = 35;

/** Whether the text is an ISO 8601 day, or a day and a time with seconds, that the calendar has. */
export function isIsoDate(text: string): boolean {
  return text.length <= MAX_ISO_LENGTH && ISO.test(text) && typeof utcDay(text) === 'string';
}

/**
 * Reads a date in any usual form as its UTC day, YYYY-MM-DD. A time without a zone is UTC. An ambiguous date is
 * refused.
 */
export function utcDay(text: string, settings: DateSettings = {}): string | DateProblem {
  const iso = ISO.exec(text);
  if (iso) {
    const number = (group: number): number => Number(iso[group] ?? 0);
    const offset = (iso[6] === '-' ? -1 : 1) * (number(7) * 60 + number(8));
    return dayOf([number(1), number(2), number(3)], number(4), number(5), offset);
  }
  if (text.length > 100) return {};
  const [, year, month, day, hour, minute, second, zone] = COMPACT.exec(text) ?? [];
  if (year) return utcDay(`${year}-${month}-${day}${hour ? ` ${hour}:${minute}:${second}${zone}` : ''}`);
  const number = /^@?(\d+)(?:[.,]\d+)?(?: [+-]\d{4})?$/.exec(text)?.[1];
  if (number) return fromNumber(number, settings);
  const words = text.toLowerCase().replace(/\s+/g, ' ');
  // Drop a closing remark in brackets, such as "(Central European Time)".
  return fromFreeText(words.replace(/ ?[([][^)\]]*[)\]]$/, ''), settings);
}

/**
 * Reads a date that is only a number. Five digits are a spreadsheet's serial number: days since 1900 or 1904. A longer
 * number is a Unix time, whose size shows whether it counts seconds, milliseconds, microseconds or nanoseconds.
 */
function fromNumber(digits: string, { serial }: DateSettings): string | DateProblem {
  if (digits.length === 5) {
    if (serial === undefined) return { needs: 'serial' };
    return new Date((serial === '1904' ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30)) + Number(digits) * DAY_MS)
      .toISOString()
      .slice(0, 10);
  }
  // 2024031410 and 202403141030 could be a compact date with the time cut short.
  if (/^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d)?$/.test(digits)) return {};
  const perSecond = [1, 1e3, 1e6, 1e9].find((unit) => Number(digits) >= 1e8 * unit && Number(digits) < 4.2e9 * unit);
  return perSecond ? new Date((Number(digits) / perSecond) * 1000).toISOString().slice(0, 10) : {};
}

/**
 * Reads a free-form date, such as "14 mar 2024 3:05 pm cet". Takes out the time and the zone, and reads the rest as a
 * day.
 */
function fromFreeText(text: string, settings: DateSettings): string | DateProblem {
  const clock = CLOCK.exec(text);
  const [, hours = '0', minutes = '0', amOrPm] = clock ?? [];
  const after = clock ? text.slice(clock.index + clock[0].length) : '';
  const [zone = '', name = 'z', sign, zoneHours = '0', zoneMinutes = '0'] =
    ZONE.exec(after.replace(/^(?= ?$)/, ''))?.map((part) => part || undefined) ?? [];
  const offset = sign
    ? (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes))
    : (ZONES[name] ?? 0) * 60;
  const rest = `${text.slice(0, clock?.index)} ${zone ? after.replace(zone, '') : after}`;
  const parts = rest
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)( of)?\b/g, '')
    .split(/[\s,./-]+/)
    .filter(Boolean);

  const day = parts.length === 3 ? calendarDay(parts as [string, string, string], settings) : {};
  if (!Array.isArray(day)) return day;
  if (!amOrPm) return dayOf(day, Number(hours), Number(minutes), offset);
  if (Number(hours) > 12) return {};
  return dayOf(day, (Number(hours) % 12) + (amOrPm === 'p' ? 12 : 0), Number(minutes), offset);
}

/** Works out which of a date's three parts is the year, which the month and which the day. */
function calendarDay(parts: [string, string, string], { order }: DateSettings): Day | DateProblem {
  const monthNumbers = parts.map((part) =>
    part.length >= 3 ? MONTHS.findIndex((month) => month.startsWith(part)) + 1 : 0,
  );
  if (!parts.every((part, index) => monthNumbers[index] || /^(\d\d?|\d{4})$/.test(part))) return {};
  const [a = 0, b = 0, c = 0] = parts.map((part, index) => monthNumbers[index] || Number(part));
  // As in POSIX, a two-digit year is between 1969 and 2068.
  const year = (value: number): number => (value > 99 ? value : value + (value < 69 ? 2000 : 1900));

  if (monthNumbers[2] || (monthNumbers[0] && monthNumbers[1])) return {};
  if (a > 99 || (order === 'ymd' && c <= 99 && !monthNumbers[0])) return [year(a), b, c];
  if (monthNumbers[0]) return [year(c), a, b];
  if (monthNumbers[1]) return [year(c), b, a];
  if (order === 'dmy' || order === 'mdy') return order === 'dmy' ? [year(c), b, a] : [year(c), a, b];
  return a === b && c > 99 ? [c, a, b] : { needs: 'order' };
}

/** Converts a local time to its UTC day. `offset` is the zone's minutes ahead of UTC. An impossible date is refused. */
function dayOf([year, month, day]: Day, hour: number, minute: number, offset: number): string | DateProblem {
  const date = new Date(Date.UTC(year, month - 1, day));
  if (year < 1000 || date.getUTCMonth() !== month - 1 || hour > 24 || minute > 59 || Math.abs(offset) > 18 * 60)
    return {};
  date.setUTCMinutes(hour * 60 + minute - offset);
  const twoDigits = (number: number): string => (number < 10 ? `0${number}` : `${number}`);
  return `${date.getUTCFullYear()}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
}
