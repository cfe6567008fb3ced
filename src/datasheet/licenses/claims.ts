import { CITATION_ROLES, citedBy } from '../../dataset/records/citation.ts';
import { type Collector, countingSteps, mergeMaps } from '../../dataset/records/collector.ts';
import { projectKey, withoutCredentials } from '../../dataset/records/project.ts';
import type { Entry, Role } from '../../dataset/records/record.ts';
import { firstByCodePoint, sortedBy } from '../../dataset/text/order.ts';
import { byPosition, type Position } from '../../dataset/text/position.ts';
import { type DateRange, joinRanges } from './date-range.ts';

/** A group of records that make the same licence claim, and so are accepted or refused together. */
export interface LicenseClaim {
  key: string;
  project?: string;
  url?: string;
  commit?: string;
  /** `commit` is a tag or a branch, from the `ref` role. */
  isRef?: boolean;
  file?: string;
  locations?: string[];
  license?: string;
  /** The licence that was identified from the texts at the commit. Set only if the records name no licence. */
  identified?: string;
  /** The range of the records' dates. Set only if the dataset ships licence texts. */
  dates?: DateRange;
  records: number;
  /** The records belong to a set, so they do not count in the totals. */
  isOutside?: boolean;
  /** The position of the group's first record. */
  position: Position;
  id?: string;
}

/**
 * Returns the key that groups records into claims. The commit matters only if licence texts are shipped. Leaving it out
 * otherwise keeps the number of claims close to the number of projects.
 */
export function claimKey({ role }: Entry, shipsTexts: boolean): string {
  const key = `${projectKey(role.project ?? '')}\0${role.license ?? ''}\0${role.url ?? ''}`;
  if (!shipsTexts) return key;
  const { commit, file, locations = [] } = citedBy(role);
  return [key, commit, file, ...locations].join('\0');
}

export function claimCollector(shipsTexts: boolean): Collector<Map<string, LicenseClaim>, LicenseClaim[]> {
  const roles: Role[] = ['project', 'url', 'license', ...(shipsTexts ? [...CITATION_ROLES, 'date' as const] : [])];
  return {
    start: () => new Map(),
    ...countingSteps(
      (feed, visit) => feed.byRoles(roles, visit),
      (claims, entry, position, records) => {
        const key = claimKey(entry, shipsTexts);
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
        if (shipsTexts) {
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
