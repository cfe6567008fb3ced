import type { Config } from '../../../dataset/config/config.ts';
import { type Collector, countingSteps, increment, mergeCounts } from '../../../dataset/records/collector.ts';
import type { Emails } from '../../../dataset/records/figures.ts';
import type { Entry, Fields, Value } from '../../../dataset/records/record.ts';
import { findAddresses, maskAddresses } from '../../../dataset/text/addresses.ts';
import type { FigureDefinition } from '../figure.ts';
import { defineFigure } from '../figure.ts';
import { portion, type RowCounts, toRows, withDistinctRecords } from '../rows.ts';
import { restoreRows, storeRows } from '../storage.ts';

interface EmailCounts {
  records: number;
  occurrences: number;
  placeholders: number;
  byField: RowCounts;
}

/** Counts email addresses. The addresses themselves are never stored. */
const emailCollector: Collector<EmailCounts, EmailCounts> = {
  start: () => ({ records: 0, occurrences: 0, placeholders: 0, byField: new Map() }),
  ...countingSteps((feed, visit) => feed.withPattern('address', visit), countAddresses),
  merge: (a, b) => ({
    records: a.records + b.records,
    occurrences: a.occurrences + b.occurrences,
    placeholders: a.placeholders + b.placeholders,
    byField: mergeCounts(a.byField, b.byField),
  }),
  finish: (counts) => counts,
};

export const emailsFigure = defineFigure<Emails, EmailCounts>({
  collector: () => emailCollector,
  compute: ({ records, byField, ...counts }, { records: total }) => ({
    ...portion(records, total),
    ...counts,
    byField: toRows(byField, total),
  }),
  define: defineEmails,
  storage: {
    store: ({ share: _, byField, ...counts }) => ({ ...counts, byField: storeRows(byField) }),
    restore(stored, all) {
      const { records, byField, ...counts } = stored as Fields;
      const total = Number(all.records);
      return { ...portion(Number(records), total), ...counts, byField: restoreRows(byField, total) } as Emails;
    },
  },
  forTables: (emails) => ({ ...emails, byField: withDistinctRecords(emails.byField, emails.records) }),
});

/** Counts the rows of the side table that have an email address. */
export function sideTableEmails({ projectRows }: Config): number {
  const counts = emailCollector.start();
  for (const fields of projectRows?.values() ?? []) countAddresses(counts, { fields });
  return counts.records;
}

function countAddresses(state: EmailCounts, { fields }: Pick<Entry, 'fields'>): void {
  const countBeforeRecord = state.occurrences;
  const scan = (text: string): void => {
    for (const { placeholder } of findAddresses(text)) state[placeholder ? 'placeholders' : 'occurrences']++;
  };
  for (const field of Object.keys(fields)) {
    const countBeforeField = state.occurrences;
    eachString(fields[field], scan);
    if (state.occurrences > countBeforeField) increment(state.byField, maskAddresses(field));
  }
  if (state.occurrences > countBeforeRecord) state.records++;
}

function defineEmails([part, field]: string[]): FigureDefinition {
  const wantsPlaceholders = part === 'placeholders';
  const subject =
    {
      placeholders: 'Each appearance of an address at a reserved domain',
      occurrences: 'Each appearance of an email address',
    }[part ?? ''] ?? 'The records with an email address';
  const where = field === undefined ? 'any text value, at any depth' : `the field ${field}`;
  const hasAddress = (value: Value | undefined): boolean => {
    let found = false;
    eachString(value, (text) => {
      found ||= findAddresses(text).some(({ placeholder }) => placeholder === wantsPlaceholders);
    });
    return found;
  };
  return {
    text: `${subject} in ${where}.${wantsPlaceholders ? '' : ' Reserved domains, git remotes, versions and file names do not count.'}`,
    covers: ({ fields }) =>
      Object.keys(fields).filter((name) => (field === undefined || name === field) && hasAddress(fields[name])),
  };
}

/** Visits every string inside a value, at any depth. */
function eachString(value: Value | undefined, visit: (text: string) => void): void {
  if (typeof value === 'string') visit(value);
  else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) eachString(item, visit);
  }
}
