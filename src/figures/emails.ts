import { findAddresses, maskAddresses } from '../model/addresses.ts';
import { type Collector, increment, mergeCounts } from '../model/collector.ts';
import type { Emails } from '../model/figures.ts';
import { type Entry, eachString } from '../model/record.ts';
import { type Counts, portion, toRows } from './rows.ts';

export interface EmailCounts {
  all: number;
  records: number;
  occurrences: number;
  placeholders: number;
  byField: Counts;
}

/** Counts addresses and keeps none. */
export const emailCollector: Collector<EmailCounts, Emails> = {
  start: () => ({ all: 0, records: 0, occurrences: 0, placeholders: 0, byField: new Map() }),
  add(state, entry) {
    state.all++;
    countAddresses(state, entry);
  },
  subscribe(state, feed) {
    feed.byShape((_entry, _position, times) => {
      state.all += times;
    });
    feed.withSign('address', (entry) => countAddresses(state, entry));
  },
  merge: (a, b) => ({
    all: a.all + b.all,
    records: a.records + b.records,
    occurrences: a.occurrences + b.occurrences,
    placeholders: a.placeholders + b.placeholders,
    byField: mergeCounts(a.byField, b.byField),
  }),
  finish: ({ all, records, occurrences, placeholders, byField }) => ({
    ...portion(records, all),
    occurrences,
    placeholders,
    byField: toRows(byField, all),
  }),
};

function countAddresses(state: EmailCounts, { fields }: Entry): void {
  const before = state.occurrences;
  const scan = (text: string): void => {
    for (const { placeholder } of findAddresses(text)) state[placeholder ? 'placeholders' : 'occurrences']++;
  };
  for (const field of Object.keys(fields)) {
    const seen = state.occurrences;
    eachString(fields[field], scan);
    if (state.occurrences > seen) increment(state.byField, maskAddresses(field));
  }
  if (state.occurrences > before) state.records++;
}
