import { type Collector, countingSteps, increment, mergeCounts } from '../../dataset/records/collector.ts';
import type { Portion, Row } from '../../dataset/records/figures.ts';
import { type Role, roleValues } from '../../dataset/records/record.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { bySize, firstByCodePoint } from '../../dataset/text/order.ts';

export type RowCounts = Map<string, number>;

export function portion(records: number, total: number): Portion {
  return { records, share: total === 0 ? 0 : records / total };
}

/** Turns counts into rows with shares of `total`. The largest row comes first, and ties are ordered by code point. */
export function toRows(counts: RowCounts, total: number): Row[] {
  return Array.from(counts, ([value, records]) => ({ value, ...portion(records, total) })).sort(bySize);
}

/** Adds up the counts of values that have the same key. The sum goes under the spelling that is first by code point. */
function mergeSpellings(
  counts: RowCounts,
  spell: (value: string) => string,
  keyOf: (value: string) => string,
): RowCounts {
  const rows = new Map<string, [value: string, records: number]>();
  counts.forEach((records, rawValue) => {
    const value = spell(rawValue);
    const key = keyOf(value);
    const existing = rows.get(key);
    rows.set(key, existing ? [firstByCodePoint(existing[0], value), existing[1] + records] : [value, records]);
  });
  return new Map(rows.values());
}

/**
 * Returns a collector that counts the records for each value of a role, or for each split. `spell` returns the form in
 * which to print a value. Values with the same `keyOf` are counted as one.
 */
export function countBy(
  name: Role | 'split',
  { spell = maskAddresses, keyOf = (value: string): string => value } = {},
): Collector<RowCounts, RowCounts> {
  return {
    start: () => new Map(),
    ...countingSteps(
      (feed, visit) => feed.byRoles(name === 'split' ? [] : [name], visit),
      (counts, entry, _, times) => {
        const values = name === 'split' ? [entry.split] : roleValues(entry, name);
        for (const value of values) if (value !== undefined) increment(counts, value, times);
      },
    ),
    merge: mergeCounts,
    finish: (counts) => mergeSpellings(counts, spell, keyOf),
  };
}
