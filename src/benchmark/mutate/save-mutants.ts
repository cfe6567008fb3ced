import { type InternalOptions, openDataset, rootOf } from '../../dataset/open.ts';
import type { RecordMutants } from '../../dataset/records/evidence.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../../dataset/storage/formats/evidence.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { citedRecords } from '../audit/cited.ts';

/**
 * Merges rows into mutants.jsonl. The caller holds the write lock. A row quotes its project's code, so it is dropped once
 * the corpus no longer has its record.
 */
export async function saveMutants(rows: RecordMutants[], options: BuildOptions & InternalOptions): Promise<void> {
  const dataset = await openDataset(options);
  const stored = dataset.config.evidence?.mutants;
  const present = new Set((await citedRecords(dataset, () => false)).map(({ digest }) => digest));
  const merged = new Map([...(stored?.values() ?? []), ...rows].map((row) => [row.digest, row]));
  const kept = [...merged.values()].filter(({ digest }) => present.has(digest));
  if (stored || kept.length > 0)
    await writeFiles(rootOf(options), [{ file: EVIDENCE_FILES.mutants, content: formatEvidence(kept) }]);
}
