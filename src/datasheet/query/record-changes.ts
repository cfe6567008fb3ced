import { coveringEntry } from '../../dataset/config/removed.ts';
import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import { type Collector, collectItems, increment, readingOnly } from '../../dataset/records/collector.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { recordDigest } from '../../dataset/records/record-digest.ts';
import type { Erratum } from '../../dataset/storage/formats/errata.ts';
import type { ChangedIds } from '../../dataset/storage/formats/errata-ids.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { withoutCommonRecords } from '../history/differing-records.ts';
import { HISTORY_ROLES } from '../history/history.ts';
import { countCopies } from '../history/record-versions.ts';

interface HashedRecord {
  digest: string;
  id?: string;
  project?: string;
  url?: string;
  split?: string;
}

export interface RecordChanges {
  counts: Record<keyof ChangedIds, number>;
  ids: ChangedIds;
  /** The keys of the projects whose records a takedown removed, under whatever name they then had. */
  takenDownProjects: Set<string>;
  /** The ids of those records. A subset may have nothing else by which to know them. */
  takenDownIds: Set<string | undefined>;
}

export type TakedownTest = (record: HashedRecord) => boolean;

/**
 * Makes the test of whether a takedown removed a record. Its project may have been renamed first, so the test also
 * follows the record through the errata, to a removal that names no id.
 */
export function takedownTest(removed: readonly string[], errata: Erratum[]): TakedownTest {
  const changes = removed.length > 0 ? errata.flatMap(({ changes = [] }) => changes) : [];
  const unnamed = new Set(changes.flatMap(({ before, after, id }) => (after || id !== undefined ? [] : before)));
  const byResult = groupBy(changes, ({ after }) => after ?? '');
  for (const digest of unnamed) for (const { before } of byResult.get(digest) ?? []) unnamed.add(before);
  return (record) => unnamed.has(record.digest) || coveringEntry(removed, record) !== undefined;
}

export const NO_CHANGES: RecordChanges = {
  counts: { added: 0, edited: 0, removed: 0 },
  ids: { added: [], edited: [], removed: [] },
  takenDownProjects: new Set(),
  takenDownIds: new Set(),
};

const hashedRecords: Collector<unknown, HashedRecord[]> = readingOnly(
  { roles: HISTORY_ROLES },
  collectItems((entry) => {
    const { id, project, url } = entry.role;
    return { digest: recordDigest(entry), id, project, url, split: entry.split };
  }),
);

/**
 * Counts and names the added, edited and removed records. A new record with the id of a vanished one is an edit. The
 * records of a takedown are counted, and not named.
 */
export async function recordChanges(
  before: Corpus,
  after: Corpus,
  { isTakenDown, mayHaveCopies }: { isTakenDown: TakedownTest; mayHaveCopies: boolean },
): Promise<RecordChanges> {
  const read = async (corpus: Corpus): Promise<HashedRecord[]> =>
    (await countRecords({ ...corpus, roles: HISTORY_ROLES }, hashedRecords)).result;
  const [older, newer] = await withoutCommonRecords(before, after);
  const [then, now] = [await read(older), await read(newer)];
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
  // A record that only lost a copy is still there.
  const remaining = mayHaveCopies ? await countCopies({ ...after, roles: HISTORY_ROLES }, vanished) : new Map();
  const idsOf = (records: HashedRecord[]): string[] =>
    distinct(
      records.flatMap((record) => (record.id === undefined || isTakenDown(record) ? [] : maskAddresses(record.id))),
    );
  return {
    counts: { added: added.length, edited: edited.length, removed: vanished.length },
    ids: {
      added: idsOf(added),
      edited: idsOf(edited),
      removed: idsOf(vanished.filter(({ digest }) => !remaining.has(digest))),
    },
    takenDownProjects: new Set(vanished.filter(isTakenDown).map(({ project = '' }) => projectKey(project))),
    takenDownIds: new Set(vanished.filter(isTakenDown).flatMap(({ id }) => id ?? [])),
  };
}

/** Lists the records of `some` that `others` has no copy for. Each copy stands for one record. */
function lacking(some: HashedRecord[], others: HashedRecord[]): HashedRecord[] {
  const copies = new Map<string, number>();
  for (const { digest, split } of others) increment(copies, digest + split);
  return some.filter(({ digest, split }) => {
    increment(copies, digest + split, -1);
    return (copies.get(digest + split) ?? 0) < 0;
  });
}
