import { type InternalOptions, openDataset, rootOf } from '../../dataset/open.ts';
import type { Caveat } from '../../dataset/records/evidence.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../../dataset/storage/formats/evidence.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { citedRecords } from './cited.ts';

/** What an audit has found so far, by record digest. A record that could not be audited has no caveat. */
export type AuditResults = Map<string, Caveat | undefined>;

/**
 * Merges results into caveats.jsonl, and returns the digests of the records that the dataset now has. The caller holds
 * the lock. Other commands may have run since the audit began, so a record that has been removed meanwhile gets no
 * caveat. With `prunes`, the stored caveats of records that are gone are dropped too.
 */
export async function saveCaveats(
  results: AuditResults,
  options: BuildOptions & InternalOptions,
  { prunes }: { prunes: boolean },
): Promise<Set<string>> {
  const dataset = await openDataset(options);
  const records = await citedRecords(dataset, () => false, { skipsUncited: true });
  const present = new Set(records.map(({ digest }) => digest));
  const stored = dataset.config.evidence?.caveats;
  const caveats = new Map([...(stored ?? [])].filter(([digest]) => !prunes || present.has(digest)));
  for (const [digest, caveat] of results) {
    if (caveat && present.has(digest)) caveats.set(digest, caveat);
    else caveats.delete(digest);
  }
  if (results.size > 0 || caveats.size < (stored?.size ?? 0))
    await writeFiles(rootOf(options), [{ file: EVIDENCE_FILES.caveats, content: formatEvidence(caveats.values()) }]);
  return present;
}
