import { type Collector, collectItems, keySet } from '../model/collector.ts';
import { quoted, recordName } from '../model/phrases.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { type Finding, finding } from '../report/finding.ts';

/** Returns the key that matches a subset's record to the corpus: its id, else its fingerprint, else its content hash. */
function identity({ role: { id, fingerprint }, fields }: Entry): string {
  if (id !== undefined) return `id ${id}`;
  return fingerprint !== undefined ? `fingerprint ${fingerprint}` : valueDigest(fields);
}

/** Collects the corpus's identities. Fingerprints are always included, because a subset's records may have no id. */
export const identityCollector: Collector<Set<string>, Set<string>> = keySet((entry) => [
  identity(entry),
  ...(entry.role.fingerprint === undefined ? [] : [`fingerprint ${entry.role.fingerprint}`]),
]);

/** Reports each record of a subset whose identity is not among the corpus's. */
export function subsetCollector(set: string, corpus: Set<string>): Collector<unknown, Finding[]> {
  return collectItems((entry, position) => {
    if (corpus.has(identity(entry))) return undefined;
    return finding(
      'not-in-corpus',
      `${recordName(entry.role.id)} is in the subset ${quoted(set)}, but not in the corpus. Add it there, or take it out here.`,
      position,
    );
  });
}
