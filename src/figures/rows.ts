import { maskAddresses } from '../model/addresses.ts';
import { type Collector, countingSteps, increment, mergeCounts } from '../model/collector.ts';
import type { Portion, Row } from '../model/figures.ts';
import { bySize, firstByCodePoint } from '../model/order.ts';
import { type Role, roleValues } from '../model/record.ts';

export type Counts = Map<string, number>;

export function portion(records: number, total: number): Portion {
  return { records, share: total === 0 ? 0 : records / total };
}

/** Largest first, and ties by code point. */
export function toRows(counts: Counts, total: number): Row[] {
  return Array.from(counts, ([value, records]) => ({ value, ...portion(records, total) })).sort(bySize);
}

/** Joins the values that have one key, under the first spelling by code point. */
function foldCounts(counts: Counts, spell: (value: string) => string, keyOf: (value: string) => string): Counts {
  const rows = new Map<string, [value: string, records: number]>();
  counts.forEach((records, given) => {
    const value = spell(given);
    const key = keyOf(value);
    const known = rows.get(key);
    rows.set(key, known ? [firstByCodePoint(known[0], value), known[1] + records] : [value, records]);
  });
  return new Map(rows.values());
}

/** Counts the records under each value. `spell` gives a value's proper form, and `keyOf` what makes two the same. */
export function countBy(
  name: Role | 'split',
  { spell = maskAddresses, keyOf = (value: string): string => value } = {},
): Collector<Counts, Counts> {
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
    finish: (counts) => foldCounts(counts, spell, keyOf),
  };
}
