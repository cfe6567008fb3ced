import type { Mined } from '../../../dataset/records/figures.ts';
import { MINED_PARTS, type MinedPart, minedAs, TEST_MARK, TICKET_MARK } from '../../../dataset/records/mined.ts';
import { mapValues } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { groupCounter, portion } from '../rows.ts';
import { restoreByShape, storeByShape } from '../storage.ts';

const BY_TESTS = `The records whose \`validator\` starts with "${TEST_MARK}"`;
const DEFINITIONS: Record<MinedPart, string> = {
  byTests: `${BY_TESTS}.`,
  changedTests: `${BY_TESTS} and says "changed tests".`,
  features: `${BY_TESTS}, and whose \`kind\` is "feature".`,
  fromTickets: `The records whose \`matched_by\` is "${TICKET_MARK}".`,
};

/** Counts the records that say that `mine` wrote them. Without any, the figure is null and is left out of the lock. */
export const minedFigure = defineFigure<Mined | null, Map<MinedPart, number>>({
  collector: () =>
    groupCounter(
      (feed, visit) => feed.byMining(visit),
      ({ fields }) => minedAs(fields),
    ),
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
