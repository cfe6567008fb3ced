import type { Collector } from '../model/collector.ts';
import { valueDigest } from '../model/record-digest.ts';

/** Adds up the records' hashes. A sum depends on no order, and counts each copy of a record. */
export const digestSum: Collector<{ sum: bigint }, string> = {
  start: () => ({ sum: 0n }),
  add(state, { fields, split = null }) {
    state.sum += BigInt(`0x${valueDigest([split, fields])}`);
  },
  merge: (a, b) => ({ sum: a.sum + b.sum }),
  finish: ({ sum }) => sum.toString(16),
};
