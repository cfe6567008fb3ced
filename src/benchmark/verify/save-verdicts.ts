import { type InternalOptions, openDataset, rootOf } from '../../dataset/open.ts';
import { type AboutRecord, type TestResult, verdictFor } from '../../dataset/records/evidence.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../../dataset/storage/formats/evidence.ts';
import { asWriter } from '../../dataset/storage/write/as-writer.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { type Rebuilt, rebuildAfterEdit } from '../../datasheet/for-benchmark.ts';
import { aboutRecord, citedRecords } from '../audit/cited.ts';

/**
 * Merges results into verdicts.jsonl, and rebuilds. A SKIP never overwrites a stored PASS or FAIL. The lock is taken
 * only now, so that hours of tests block no other command. A record that was removed meanwhile gets no verdict.
 */
export function saveVerdicts(
  results: (AboutRecord & TestResult)[],
  options: BuildOptions & InternalOptions & WriteLockOptions,
): Promise<Rebuilt> {
  const root = rootOf(options);
  return asWriter(root, options, async () => {
    const dataset = await openDataset(options);
    const records = await citedRecords(dataset, (role) => role === 'passToPass');
    const present = new Map(records.map((record) => [record.digest, record]));
    const verdicts = new Map(dataset.config.evidence?.verdicts);
    for (const result of results) {
      const record = present.get(result.digest);
      if (!record) continue;
      const { verdict, reason, interpreter, packagesDate, passToPassDigest } = result;
      if (verdict === 'SKIP' && (verdictFor(verdicts, record, record.role)?.verdict ?? 'SKIP') !== 'SKIP') continue;
      const { id, ...about } = aboutRecord(result);
      verdicts.set(result.digest, {
        id,
        verdict,
        reason,
        interpreter,
        ...(packagesDate && { packagesDate }),
        ...about,
        passToPassDigest,
      });
    }
    if (verdicts.size > 0)
      await writeFiles(root, [{ file: EVIDENCE_FILES.verdicts, content: formatEvidence(verdicts.values()) }]);
    return rebuildAfterEdit(options);
  });
}
