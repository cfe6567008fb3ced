import { valueDigest } from '../../src/dataset/records/record-digest.ts';

const about = (record) => ({ format: 1, id: record.id, project: record.repo, digest: valueDigest(record) });

/** Makes the line of caveats.jsonl that `audit` would write for a record with these flags. */
export function caveatLine(record, flags) {
  return { ...about(record), flags, filesChanged: 1, paths: {}, upstream: null, maxFiles: 5, format: 2 };
}

export function verdictLine(record, verdict) {
  return { ...about(record), verdict, reason: 'A reason', interpreter: null };
}

/** Makes the line of mutants.jsonl for a record whose mutants have these kinds and outcomes. */
export function mutantsLine(record, ...outcomes) {
  const diff = (index) => `--- a/m.py\n+++ b/m.py\n@@ -1,1 +1,1 @@\n-x = 0\n+x = ${record.id}_${index}\n`;
  return {
    ...about(record),
    mutants: outcomes.map(([kind, killedBy], index) => ({ kind, diff: diff(index), killedBy })),
  };
}
