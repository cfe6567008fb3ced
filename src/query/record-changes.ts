import { coveringEntry } from '../licenses/removed.ts';
import { maskAddresses } from '../model/addresses.ts';
import { type Collector, collectItems } from '../model/collector.ts';
import { distinct } from '../model/order.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { ChangedIds } from '../stored/errata-ids.ts';

export interface HashedRecord {
  digest: string;
  id?: string;
  project?: string;
  url?: string;
}

export const hashedRecords: Collector<unknown, HashedRecord[]> = collectItems(
  ({ role: { id, project, url }, fields }) => ({
    digest: valueDigest(fields),
    id,
    project,
    url,
  }),
);

/**
 * Counts and names the added, edited and removed records. A new record with the id of a vanished one is an edit. The
 * records of the projects under `removed` are counted, and not named.
 */
export function recordChanges(
  then: HashedRecord[],
  now: HashedRecord[],
  removed: readonly string[],
): Record<keyof ChangedIds, number> & { ids: ChangedIds } {
  const lacking = (some: HashedRecord[], others: HashedRecord[]): HashedRecord[] => {
    const digests = new Set(others.map(({ digest }) => digest));
    return some.filter(({ digest }) => !digests.has(digest));
  };
  const [gone, appeared] = [lacking(then, now), lacking(now, then)];
  const goneById = new Map(gone.map((record) => [record.id, record]));
  const [added, edited, replaced] = [[] as HashedRecord[], [] as HashedRecord[], new Set<HashedRecord>()];
  for (const record of appeared) {
    const before = record.id === undefined ? undefined : goneById.get(record.id);
    goneById.delete(record.id);
    (before ? edited : added).push(record);
    if (before) replaced.add(before);
  }
  const vanished = gone.filter((record) => !replaced.has(record));
  const idsOf = (records: HashedRecord[]): string[] =>
    distinct(
      records.flatMap(({ id, ...record }) =>
        id === undefined || coveringEntry(removed, record) ? [] : maskAddresses(id),
      ),
    );
  return {
    added: added.length,
    edited: edited.length,
    removed: vanished.length,
    ids: { added: idsOf(added), edited: idsOf(edited), removed: idsOf(vanished) },
  };
}
