import { type Collector, collectItems, keySet } from '../model/collector.ts';
import { quoted, recordName } from '../model/phrases.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { type Finding, finding } from '../report/finding.ts';

/** What makes a set's record one of the corpus's: its id, else its fingerprint, else all of it. */
function identity({ role: { id, fingerprint }, fields }: Entry): string {
  return id !== undefined ? `id ${id}` : fingerprint !== undefined ? `fingerprint ${fingerprint}` : valueDigest(fields);
}

export const identityCollector: Collector<Set<string>, Set<string>> = keySet((entry) => [
  identity(entry),
  ...(entry.role.fingerprint === undefined ? [] : [`fingerprint ${entry.role.fingerprint}`]),
]);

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
