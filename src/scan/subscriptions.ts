import type { Feed, Sign, Visit } from '../model/feed.ts';
import type { Role } from '../model/record.ts';
import type { Run } from '../model/run.ts';
import { FOR_ADDRESS, FOR_HEADER, FOR_KEYS, FOR_WHOLE } from './protocol.ts';

/** What the collectors have asked a feed for. */
export class Subscriptions implements Feed {
  readonly split: string | undefined;
  readonly roles = new Set<Role>();
  readonly groups: Record<'roles' | 'years' | 'shape', Visit[]> = { roles: [], years: [], shape: [] };
  /** Those that see single records, each with the scanner's bit for its reason. */
  readonly records: { reason: number; visit: Visit }[] = [];
  readonly runs: ((run: Run) => void)[] = [];

  constructor(split: string | undefined) {
    this.split = split;
  }

  whole(visit: Visit): void {
    this.records.push({ reason: FOR_WHOLE, visit });
  }

  byRoles(roles: readonly Role[], visit: Visit): void {
    for (const role of roles) this.roles.add(role);
    this.groups.roles.push(visit);
  }

  byYears(visit: Visit): void {
    this.groups.years.push(visit);
  }

  byShape(visit: Visit): void {
    this.groups.shape.push(visit);
  }

  withSign(sign: Sign, visit: Visit): void {
    this.records.push({ reason: sign === 'address' ? FOR_ADDRESS : FOR_HEADER, visit });
  }

  keys(take: (run: Run) => void, visit: Visit): void {
    this.runs.push(take);
    this.records.push({ reason: FOR_KEYS, visit });
  }
}
