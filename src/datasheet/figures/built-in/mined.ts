import { type Collector, countingSteps, increment, mergeCounts } from '../../../dataset/records/collector.ts';
import type { Mined } from '../../../dataset/records/figures.ts';
import { MINED_PARTS, type MinedPart, minedAs, TEST_MARK, TICKET_MARK } from '../../../dataset/records/mined.ts';
import { mapValues } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { portion } from '../rows.ts';
import { restoreByShape, storeByShape } from '../storage.ts';

type Counts = Map<MinedPart, number>;

const BY_TESTS = `The records whose \`validator\` starts with "${TEST_MARK}"`;
const DEFINITIONS: Record<MinedPart, string> = {
  byTests: `${BY_TESTS}.`,
  changedTests: `${BY_TESTS} and says "changed tests".`,
  features: `${BY_TESTS}, and whose \`kind\` is "feature".`,
  fromTickets: `The records whose \`matched_by\` is "${TICKET_MARK}".`,
};

const minedCollector: Collector<Counts, Counts> = {
  start: () => new Map(),
  ...countingSteps(
    (feed, visit) => feed.byMining(visit),
    (counts, { fields }, _, times) => {
      for (const part of minedAs(fields)) increment(counts, part, times);
    },
  ),
  merge: mergeCounts,
  finish: (counts) => counts,
};

/** Counts the records that say that `mine` wrote them. Without any, the figure is null and is left out of the lock. */
export const minedFigure = defineFigure<Mined | null, Counts>({
  collector: () => minedCollector,
  compute(counts, { records }) {
    if (counts.size === 0) return null;
    const parts = MINED_PARTS.map((part) => [part, portion(counts.get(part) ?? 0, records)]);
    return Object.fromEntries(parts);
  },
  define([name]) {
    const part = MINED_PARTS.find((each) => each === name);
    return {
      text: part ? DEFINITIONS[part] : 'The records whose `validator` or `matched_by` says that `mine` wrote them.',
      covers: ({ fields }) => minedAs(fields).some((each) => part === undefined || each === part),
    };
  },
  storage: {
    store: (mined) => (mined ? mapValues(mined, storeByShape) : undefined),
    restore: (stored, all) =>
      stored ? (mapValues(stored, (part) => restoreByShape(part, Number(all.records))) as unknown as Mined) : null,
  },
});
