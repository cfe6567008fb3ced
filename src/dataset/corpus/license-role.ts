import { type Citation, citationKey, citedBy } from '../records/citation.ts';
import type { Entry } from '../records/record.ts';

/** Whether a licence column's value is one of the usual ways to say that the licence is not known. */
export function statesNoLicense(value: string): boolean {
  return /^(no[ _-]?assertion|none|null|nan|n\/a|unknown|other|unspecified|not[ _-](stated|specified|found)|[?-])$/i.test(
    value,
  );
}

/** Looks up a record's licence among those that were identified, which are listed by citation key. */
export function identifiedLicense(identified: ReadonlyMap<string, string>, role: Entry['role']): string | undefined {
  const citation = { ...citedBy(role), project: role.project ?? '' } as Citation;
  // A licence index from before `locations` has one entry for all the records of a commit.
  return identified.get(citationKey(citation)) ?? identified.get(citationKey({ ...citation, locations: [] }));
}
