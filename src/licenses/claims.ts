import { citedBy } from '../model/citation.ts';
import { type Collector, countingSteps, mergeMaps } from '../model/collector.ts';
import { type DateRange, joinRanges } from '../model/date-range.ts';
import { firstByCodePoint, sortedBy } from '../model/order.ts';
import { byPosition, type Position } from '../model/position.ts';
import { projectKey, withoutCredentials } from '../model/project.ts';
import type { Entry, Role } from '../model/record.ts';

/** Records that make the same licence claim, and so stand or fall together. */
export interface LicenseClaim {
  key: string;
  project?: string;
  url?: string;
  commit?: string;
  /** `commit` is a tag or a branch, from the `ref` role. */
  isRef?: boolean;
  file?: string;
  license?: string;
  /** Where the records name no licence: the one that was identified from the texts at their commit. */
  identified?: string;
  /** Only where texts are shipped. */
  dates?: DateRange;
  records: number;
  /** The records are a set's, and so outside the totals. */
  isOutside?: boolean;
  /** The first of the records. */
  position: Position;
  id?: string;
}

/** Without texts the commit does not matter, and leaving it out keeps the state as small as the projects. */
export function claimKey({ role }: Entry, texts: boolean): string {
  const key = `${projectKey(role.project ?? '')}\0${role.license ?? ''}\0${role.url ?? ''}`;
  return texts ? `${key}\0${role.commit?.toLowerCase() ?? role.ref ?? ''}\0${role.licenseFile ?? ''}` : key;
}

export function claimCollector(texts: boolean): Collector<Map<string, LicenseClaim>, LicenseClaim[]> {
  const roles: Role[] = [
    'project',
    'url',
    'license',
    ...(texts ? (['commit', 'ref', 'licenseFile', 'date'] as const) : []),
  ];
  return {
    start: () => new Map(),
    ...countingSteps(
      (feed, visit) => feed.byRoles(roles, visit),
      (claims, entry, position, records) => {
        const key = claimKey(entry, texts);
        const { project, url, license, id, commit, ref, date } = entry.role;
        const claim: LicenseClaim = {
          key,
          project,
          url: url && withoutCredentials(url),
          license,
          id,
          position,
          records,
        };
        if (texts) {
          Object.assign(claim, citedBy(entry.role));
          if (commit === undefined && ref !== undefined) claim.isRef = true;
          if (date !== undefined) claim.dates = { first: date, last: date };
        }
        const known = claims.get(key);
        claims.set(key, known ? join(known, claim) : claim);
      },
    ),
    merge: (a, b) => mergeMaps(a, b, join),
    finish: (claims) => sortedBy(claims.values(), ({ key }) => key),
  };
}

function join(a: LicenseClaim, b: LicenseClaim): LicenseClaim {
  const first = byPosition(a.position, b.position) <= 0 ? a : b;
  first.project = firstByCodePoint(a.project, b.project);
  first.dates = joinRanges(a.dates, b.dates);
  first.records = a.records + b.records;
  return first;
}
