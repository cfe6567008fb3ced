import type { Entry } from './record.ts';

/** Chooses some of the records. A record must meet every condition that is set. */
export interface RecordFilter {
  /** A CEL expression over one record, as in a custom figure's `where`. */
  where?: string;
  /** The earliest date of a record, itself included. A year or a month stands for its first day. */
  since?: string;
  /** The latest date of a record, itself included. A year or a month stands for its last day. */
  until?: string;
}

/**
 * Returns the day to compare with a training cutoff: the record's date, or the day on which its change was written if
 * that is earlier. A change can be public, as a pull request, for years before it is committed.
 */
export function earliestDay({ date, authored }: Entry['role']): string | undefined {
  return date !== undefined && authored !== undefined && authored < date ? authored : date;
}

/** Whether a record is within a filter's dates, which must be whole days. A record with no date is outside any dates. */
export function isWithinDates(role: Entry['role'], { since, until }: RecordFilter): boolean {
  const day = earliestDay(role);
  if (day === undefined) return since === undefined && until === undefined;
  return day >= (since ?? day) && day <= (until ?? day);
}

/** Words a filter to follow "records", as in "dated 2024-01-01 or later". `hasAuthored` is whether any record has that role. */
export function describeFilter({ where, since, until }: RecordFilter, hasAuthored: boolean): string {
  const oneSided = since ? `dated ${since} or later` : until && `dated ${until} or earlier`;
  const dates = since && until ? `dated ${since} to ${until}` : oneSided;
  const rule = dates && hasAuthored && '(by the author date, where a record has an earlier one)';
  return [dates, rule, where && `for which \`${where}\` is true`].filter(Boolean).join(' ');
}
