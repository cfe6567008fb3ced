import { coveringEntry } from '../../dataset/config/removed.ts';
import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import type { Dataset } from '../../dataset/open.ts';
import { increment, keySet } from '../../dataset/records/collector.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import { changesSince, type Erratum } from '../../dataset/storage/formats/errata.ts';
import { withoutCommonRecords } from './differing-records.ts';
import { type NewRecords, notCoveredByErrata } from './errata-cover.ts';
import { findDataset } from './find-dataset.ts';
import { corpusAt, corpusNow, countCommitted, errataAt, HISTORY_ROLES } from './history.ts';
import { matchMoves } from './moved-records.ts';
import { onlyGrew } from './only-grew.ts';
import {
  copyCounter,
  countCopies,
  type RecordChange,
  type RecordVersion,
  versionCollector,
} from './record-versions.ts';

/** A line of a subset may name its record by fingerprint. */
const SUBSET_ROLES = [...HISTORY_ROLES, 'fingerprint'] as const;

/**
 * Finds the records of a commit that have since been edited or deleted. Leaves out those that an erratum or a takedown
 * covers, and those that moved to a set.
 */
export async function uncoveredChangesSince(
  commit: CommitSource,
  dataset: Dataset,
  errata: Erratum[],
): Promise<RecordChange[]> {
  const base = await findDataset(commit, dataset);
  return base ? uncoveredChanges(base, dataset, errata) : [];
}

/** As `uncoveredChangesSince`, for a `base` that `findDataset` gave. */
export async function uncoveredChanges(
  base: CommitSource,
  dataset: Dataset,
  errata: Erratum[],
): Promise<RecordChange[]> {
  const then = await corpusAt(base, dataset.config);
  const now = corpusNow(dataset);
  const uncovered = async (before: Corpus, after: Corpus): Promise<RecordChange[]> => {
    const difference = await compare(base, before, after);
    if (!difference) return [];
    const changes = notCoveredByErrata(difference.gone, changesSince(errata, await errataAt(base)), difference);
    const copies = await countCopies(
      after,
      changes.flatMap((change) => (change.after ? [] : change.before)),
    );
    return changes.map((change) => ({ ...change, hasCopy: !change.after && copies.has(change.before.digest) }));
  };

  const records = await uncovered(then, now);
  const members = await uncovered(
    { ...then, files: then.subsets, roles: SUBSET_ROLES },
    { ...now, files: now.subsets, roles: SUBSET_ROLES },
  );
  return [...records, ...(await notFollowingCorpus(members, now))];
}

interface Difference extends NewRecords {
  /** The missing records, one for each copy, apart from those that were taken down or moved to a set. */
  gone: RecordVersion[];
}

/** Compares two lists of files by their records. Returns undefined if no record is missing. */
async function compare(base: CommitSource, before: Corpus, after: Corpus): Promise<Difference | undefined> {
  if (await isOnlyAppended(before, after)) return undefined;
  const [then, now] = await withoutCommonRecords(before, after);
  const { result: counts } = await countRecords(now, copyCounter);
  const oldCounts = await countCommitted(base, then, copyCounter);
  const lost = new Map<string, number>();
  for (const [digest, copies] of oldCounts) {
    increment(counts, digest, -copies);
    const change = counts.get(digest) ?? 0;
    if (change < 0) lost.set(digest, -change);
  }
  if (lost.size === 0) return undefined;

  const versions = await countCommitted(
    base,
    then,
    versionCollector((digest) => lost.has(digest)),
  );
  const missing = lastCopies(versions, lost).filter((version) => !coveringEntry(now.config.removed, version));
  const isNew = (digest: string): boolean => (counts.get(digest) ?? 0) > 0;

  const corpusPaths = new Set(then.files.flatMap(({ path, set }) => (set ? [] : path)));
  const fromCorpus = missing.filter(({ position }) => corpusPaths.has(position.file));
  const sets: CorpusFile[] = fromCorpus.length > 0 ? now.files.filter(({ set }) => set) : [];
  const { result: arrivals } = await countRecords({ ...now, files: sets }, versionCollector(isNew));
  const moves = matchMoves(fromCorpus, lastCopies(arrivals, counts));
  for (const { digest } of moves.values()) increment(counts, digest, -1);

  const gone = missing.filter((version) => !moves.has(version));
  const ids = new Set(gone.flatMap(({ id }) => id ?? []));
  const { result: successors } = await countRecords(
    { ...now, files: ids.size > 0 ? now.files : [] },
    versionCollector((digest, id) => id !== undefined && ids.has(id) && isNew(digest)),
  );
  return { gone, counts, successors };
}

async function isOnlyAppended(then: Corpus, now: Corpus): Promise<boolean> {
  const paths = new Set(now.files.map(({ path }) => path));
  for (const { path } of then.files)
    if (!paths.has(path) || !(await onlyGrew(path, then.source, now.records ?? now.source))) return false;
  return true;
}

/** Keeps as many copies of each record as `counts` gives for its hash, taking them from the end. */
function lastCopies(versions: RecordVersion[], counts: Map<string, number>): RecordVersion[] {
  const seen = new Map<string, number>();
  return versions
    .toReversed()
    .filter(({ digest }) => {
      increment(seen, digest);
      return (seen.get(digest) ?? 0) <= (counts.get(digest) ?? 0);
    })
    .reverse();
}

/**
 * Leaves out the changes to subsets that only follow the corpus: a line that left along with its record, or that is now
 * an exact copy of it. What happened to that record is checked in the corpus.
 */
async function notFollowingCorpus(changes: RecordChange[], now: Corpus): Promise<RecordChange[]> {
  if (changes.length === 0) return [];
  const { result: inCorpus } = await countRecords(
    { ...now, files: now.files.filter(({ set }) => !set), roles: SUBSET_ROLES },
    keySet(({ fields, role }) => identities({ ...role, digest: valueDigest(fields) })),
  );
  return changes.filter(({ before, after }) =>
    after ? !inCorpus.has(after.digest) : inCorpus.has(identities(before)[0] ?? ''),
  );
}

/** Lists the keys by which a subset can name a record. A line of a subset uses the first that it has. */
function identities({ id, fingerprint, digest }: Pick<RecordVersion, 'id' | 'fingerprint' | 'digest'>): string[] {
  return [
    ...(id === undefined ? [] : [`id ${id}`]),
    ...(fingerprint === undefined ? [] : [`fingerprint ${fingerprint}`]),
    digest,
  ];
}
