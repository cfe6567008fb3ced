/** Chooses some of the records. A record must meet every condition that is set. */
export interface RecordFilter {
  /** A CEL expression over one record, as in a custom figure's `where`. */
  where?: string;
  /** The earliest date of a record, itself included. A year or a month stands for its first day. */
  since?: string;
  /** The latest date of a record, itself included. A year or a month stands for its last day. */
  until?: string;
}

/** Whether a day is within a filter's dates, which must be whole days. A record with no date is outside any dates. */
export function isWithinDates(day: string | undefined, { since, until }: RecordFilter): boolean {
  if (day === undefined) return since === undefined && until === undefined;
  return day >= (since ?? day) && day <= (until ?? day);
}

/** Words a filter to follow "records", as in "dated 2024-01-01 or later". */
export function describeFilter({ where, since, until }: RecordFilter): string {
  const oneSided = since ? `dated ${since} or later` : until && `dated ${until} or earlier`;
  const dates = since && until ? `dated ${since} to ${until}` : oneSided;
  return [dates, where && `for which \`${where}\` is true`].filter(Boolean).join(' ');
}
