import { type Collector, gather } from '../model/collector.ts';
import { type Finding, finding } from '../model/finding.ts';
import { quoted, recordName } from '../model/phrases.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';

/** What makes a set's record one of the corpus's: its id, else its fingerprint, else all of it. */
function identity({ role: { id, fingerprint }, fields }: Entry): string {
  return id !== undefined ? `id ${id}` : fingerprint !== undefined ? `fingerprint ${fingerprint}` : valueDigest(fields);
}

export const identityCollector: Collector<Set<string>, Set<string>> = {
  start: () => new Set(),
  add(identities, entry) {
    identities.add(identity(entry));
    if (entry.role.fingerprint !== undefined) identities.add(`fingerprint ${entry.role.fingerprint}`);
  },
  merge: (a, b) => new Set([...a, ...b]),
  finish: (identities) => identities,
};

export function subsetCollector(set: string, corpus: Set<string>): Collector<unknown, Finding[]> {
  return gather((entry, position) => {
    if (corpus.has(identity(entry))) return undefined;
    return finding(
      'not-in-corpus',
      `${recordName(entry.role.id)} is in the subset ${quoted(set)}, but not in the corpus. Add it there, or take it out here.`,
      position,
    );
  });
}
