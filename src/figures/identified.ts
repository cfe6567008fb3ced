import type { Config } from '../config/config.ts';
import { NOASSERTION } from '../model/citation.ts';
import { type Collector, counting } from '../model/collector.ts';
import type { Entry, Role } from '../model/record.ts';

/** An identified licence depends on these roles, so the scanner must not group records that differ in them. */
const CITATION_ROLES: Role[] = ['license', 'project', 'commit', 'ref', 'licenseFile'];

/** An unclear text identifies nothing, although it fills the role with NOASSERTION. */
export function hasIdentifiedLicense({ isIdentified = false, role }: Entry): boolean {
  return isIdentified && role.license !== NOASSERTION;
}

export function identifiedCollector({ identified }: Config): Collector<{ records: number }, number> {
  return {
    start: () => ({ records: 0 }),
    ...counting(
      (feed, visit) => identified && feed.byRoles(CITATION_ROLES, visit),
      (count, entry, _, times) => {
        if (hasIdentifiedLicense(entry)) count.records += times;
      },
    ),
    merge: (a, b) => ({ records: a.records + b.records }),
    finish: ({ records }) => records,
  };
}
