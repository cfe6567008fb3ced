const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i;

/** The UTC day of an ISO 8601 date, or nothing if it is none. A time without a zone is UTC. */
export function utcDay(text: string): string | undefined {
  const [, year, month, day, hour = 0, minute = 0, zoneHours = '0', zoneMinutes = 0] = ISO.exec(text) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  if (date.getUTCMonth() !== Number(month) - 1 || Number(hour) > 24 || Number(minute) > 59) return undefined;
  const offset = Number(zoneHours) * 60 + (zoneHours.startsWith('-') ? -1 : 1) * Number(zoneMinutes);
  date.setUTCMinutes(Number(hour) * 60 + Number(minute) - offset);
  return date.toISOString().slice(0, 10);
}
