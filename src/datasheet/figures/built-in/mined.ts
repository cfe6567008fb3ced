import type { Mined } from '../../../dataset/records/figures.ts';
import {
  MINED_PARTS,
  type MinedPart,
  minedAs,
  minedWith,
  TEST_MARK,
  TICKET_MARK,
} from '../../../dataset/records/mined.ts';
import { mapValues } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { groupCounter, portion, toRows } from '../rows.ts';
import { restoreByShape, storeByShape } from '../storage.ts';
import { defineRows } from './by-role.ts';

const BY_TESTS = `The records whose \`validator\` starts with "${TEST_MARK}"`;
const DEFINITIONS: Record<MinedPart, string> = {
  byTests: `${BY_TESTS}.`,
  changedTests: `${BY_TESTS} and says "changed tests".`,
  features: `${BY_TESTS}, and whose \`kind\` is "feature".`,
  fromTickets: `The records whose \`matched_by\` is "${TICKET_MARK}".`,
};

/** Counts the records that say that `mine` wrote them. Without any, the figure is null and is left out of the lock. */
export const minedFigure = defineFigure<Mined | null, Map<string, number>>({
  collector: () =>
    groupCounter(
      (feed, visit) => feed.byMining(visit),
      ({ fields }) => [...minedAs(fields), ...minedWith(fields)],
    ),
  compute(counts, { records }) {
    if (counts.size === 0) return null;
    const parts = MINED_PARTS.map((part) => [part, portion(counts.get(part) ?? 0, records)]);
    const settings = toRows(new Map([...counts].filter(([key]) => key.includes('='))), records);
    return { ...Object.fromEntries(parts), ...(settings.length > 0 && { settings }) };
  },
  define([name, row]) {
    if (name === 'settings') return defineRows('`mine_settings` item', row, ({ fields }) => minedWith(fields));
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
