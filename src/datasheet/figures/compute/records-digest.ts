import { type Collector, readingOnly } from '../../../dataset/records/collector.ts';
import { recordDigest, valueDigest } from '../../../dataset/records/record-digest.ts';

/** Adds up the records' hashes. A sum depends on no order, and counts each copy of a record. */
const digestSum: Collector<{ sum: bigint }, string> = {
  start: () => ({ sum: 0n }),
  add(state, entry) {
    const digest = recordDigest(entry);
    state.sum += BigInt(`0x${entry.split === undefined ? digest : valueDigest([entry.split, digest])}`);
  },
  merge: (a, b) => ({ sum: a.sum + b.sum }),
  finish: ({ sum }) => sum.toString(16),
};

export const makeCollector = (): Collector<unknown, string> => readingOnly({}, digestSum);
