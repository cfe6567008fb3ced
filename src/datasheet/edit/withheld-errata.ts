import { countRecords } from '../../dataset/count/count-records.ts';
import { headSource } from '../../dataset/git/head.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import { increment } from '../../dataset/records/collector.ts';
import { changesSince } from '../../dataset/storage/formats/errata.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { withoutCommonRecords } from '../history/differing-records.ts';
import { findDataset } from '../history/find-dataset.ts';
import { corpusAt, corpusNow, errataAt } from '../history/history.ts';
import { countCopies, type RecordVersion, versionCollector } from '../history/record-versions.ts';
import type { ErrataFile } from './errata-file.ts';
import { errataNamer } from './errata-names.ts';
import type { Move } from './find-moves.ts';

export const ERRATUM_TEXTS = {
  byLicense: 'Records were withheld under the licence rules.',
  byName: 'Records were withheld.',
  takedown: 'Records were removed on request.',
};
/** The reason that the notes give for a record which `withhold --project` moved. */
export const BY_NAME = 'named with --project';

/** Adds an erratum for the records being withheld, if HEAD has any of them. A takedown's gives no ids. */
export async function addWithheldErratum(
  dataset: Dataset,
  moves: Move[],
  errata: ErrataFile,
  cause: keyof typeof ERRATUM_TEXTS,
): Promise<void> {
  const records = moves.filter(({ isCopy }) => !isCopy);
  const leaving = await committedVersions(dataset, records, errata).catch((error) => {
    // A committed corpus that cannot be read must not hold up a takedown.
    if (!(error instanceof DatasheetError)) throw error;
    return [];
  });
  if (leaving.length === 0) return;
  const nameOf = cause === 'takedown' ? undefined : await errataNamer(dataset);
  errata.add({
    text: ERRATUM_TEXTS[cause],
    changes: leaving.map((record) => ({ before: record.digest, ...nameOf?.(record) })),
  });
}

/** Lists each of these records as it was published. A record that never was is left out. */
async function committedVersions(
  dataset: Dataset,
  records: Move[],
  errata: ErrataFile,
): Promise<(Move | RecordVersion)[]> {
  const head = records.length > 0 ? await datasetAtHead(dataset) : undefined;
  if (!head) return [];
  const keys = new Set(records.flatMap(({ digest, id }) => (id === undefined ? [digest] : [digest, id])));
  const isLeaving = versionCollector((digest, id) => keys.has(digest) || (id !== undefined && keys.has(id)));
  const [then, now] = await withoutCommonRecords(await corpusAt(head, dataset.config), corpusNow(dataset));
  // HEAD has its own part of the difference, and the leaving records that are not in today's part.
  const notInHead = await countCopies(now, records);
  const committed = [
    ...(await countRecords(then, isLeaving)).result,
    ...records.filter(({ digest }) => !takeOne(notInHead, digest)),
  ];

  // Count the copies that the corpus must have: those in HEAD, as the errata since then have changed them.
  const uncommitted = changesSince(errata.entries, await errataAt(head));
  const copies = new Map<string, number>();
  for (const { digest } of committed) increment(copies, digest);
  for (const { before, after } of uncommitted) {
    increment(copies, before, -1);
    if (after) increment(copies, after);
  }
  const exact = records.filter(({ digest }) => takeOne(copies, digest));

  // A record that matches only by id was edited before it was withheld, unless another is the exact match for that id.
  const editedIds = new Set(records.flatMap(({ id }) => id ?? []));
  for (const { id = '' } of exact) editedIds.delete(id);
  const deleted = new Set(uncommitted.flatMap(({ before, after }) => (after ? [] : before)));
  const edited = committed.filter(({ digest, id }) => id !== undefined && editedIds.has(id) && !deleted.has(digest));
  return [...exact, ...edited];
}

/** Deletes restored records from the errata that are not committed yet, since their withholding was never published. */
export async function retractWithheldErratum(dataset: Dataset, moves: Move[], errata: ErrataFile): Promise<void> {
  const head = await datasetAtHead(dataset);
  const returning = new Map<string, number>();
  for (const { digest, isCopy } of moves) if (!isCopy) increment(returning, digest);
  const newestFirst = changesSince(errata.entries, head ? await errataAt(head) : []).reverse();
  errata.retract(new Set(newestFirst.filter(({ before, after }) => !after && takeOne(returning, before))));
}

/**
 * Updates the uncommitted errata for withheld records that have now been edited, so that a restore still finds them.
 * Returns the edits of those records. HEAD has them, so the edits need an erratum too.
 */
export async function followWithheldEdits(
  dataset: Dataset,
  edits: { before: string; after: string }[],
  errata: ErrataFile,
): Promise<{ before: string; after: string }[]> {
  const head = edits.length > 0 ? await datasetAtHead(dataset) : undefined;
  if (!head) return [];
  const newDigests = new Map(edits.map(({ before, after }) => [before, after]));
  return changesSince(errata.entries, await errataAt(head)).flatMap((change) => {
    const after = change.after ? undefined : newDigests.get(change.before);
    if (after === undefined) return [];
    errata.setBefore(change, after);
    return { before: change.before, after };
  });
}

async function datasetAtHead(dataset: Dataset): Promise<Source | undefined> {
  const head = await headSource(dataset.root);
  return head && findDataset(head, dataset);
}

/** Lowers a count by one. Returns false if there was none left. */
function takeOne(counts: Map<string, number>, key: string): boolean {
  increment(counts, key, -1);
  return (counts.get(key) ?? 0) >= 0;
}
