import { posix } from 'node:path';
import { type Collector, counting, mergeMaps } from '../model/collector.ts';
import { least, sortedBy } from '../model/order.ts';
import { byPosition, type Position } from '../model/position.ts';
import { projectKey, withoutCredentials } from '../model/project.ts';
import type { Entry, Role } from '../model/record.ts';

/** Records that make the same licence claim, and so stand or fall together. */
export interface Claim {
  key: string;
  project?: string;
  url?: string;
  commit?: string;
  /** `commit` is a tag or a branch, from the `ref` role. */
  isRef?: boolean;
  file?: string;
  license?: string;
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

export function claimCollector(texts: boolean): Collector<Map<string, Claim>, Claim[]> {
  const roles: Role[] = ['project', 'url', 'license', ...(texts ? (['commit', 'ref', 'licenseFile'] as const) : [])];
  return {
    start: () => new Map(),
    ...counting(
      (feed, visit) => feed.byRoles(roles, visit),
      (claims, entry, position, records) => {
        const key = claimKey(entry, texts);
        const { project, url, license, id, commit, ref, licenseFile } = entry.role;
        const claim: Claim = { key, project, url: url && withoutCredentials(url), license, id, position, records };
        if (texts) {
          claim.commit = commit?.toLowerCase() ?? ref;
          if (commit === undefined && ref !== undefined) claim.isRef = true;
          claim.file = licenseFile && posix.normalize(licenseFile.replaceAll('\\', '/'));
        }
        const known = claims.get(key);
        claims.set(key, known ? join(known, claim) : claim);
      },
    ),
    merge: (a, b) => mergeMaps(a, b, join),
    finish: (claims) => sortedBy(claims.values(), ({ key }) => key),
  };
}

function join(a: Claim, b: Claim): Claim {
  const first = byPosition(a.position, b.position) <= 0 ? a : b;
  first.project = least(a.project, b.project);
  first.records = a.records + b.records;
  return first;
}
