import type { Feed, TextPattern, Visit } from '../model/feed.ts';
import type { KeyBatch } from '../model/key-batch.ts';
import type { Role } from '../model/record.ts';
import { FOR_ADDRESS, FOR_HEADER, FOR_KEYS, FOR_WHOLE } from './protocol.ts';

const LABELS: readonly Role[] = ['granularity', 'language'];

/** What the collectors have asked a feed for. */
export class Subscriptions implements Feed {
  readonly split: string | undefined;
  /** The roles that each kind of group must agree in. */
  readonly roles = { roles: new Set<Role>(), years: new Set<Role>() };
  readonly groups: Record<'roles' | 'years' | 'shape', Visit[]> = { roles: [], years: [], shape: [] };
  /** Those that see single records, each with the scanner's bit for its reason. */
  readonly records: { reason: number; visit: Visit }[] = [];
  readonly runs: ((run: KeyBatch) => void)[] = [];

  constructor(split: string | undefined) {
    this.split = split;
  }

  whole(visit: Visit): void {
    this.records.push({ reason: FOR_WHOLE, visit });
  }

  byRoles(roles: readonly Role[], visit: Visit): void {
    // There are far fewer years than projects to multiply these by.
    const by = roles.length > 0 && roles.every((role) => LABELS.includes(role)) ? 'years' : 'roles';
    for (const role of roles) this.roles[by].add(role);
    this.groups[by].push(visit);
  }

  byYears(visit: Visit): void {
    this.groups.years.push(visit);
  }

  byShape(visit: Visit): void {
    this.groups.shape.push(visit);
  }

  withPattern(sign: TextPattern, visit: Visit): void {
    this.records.push({ reason: sign === 'address' ? FOR_ADDRESS : FOR_HEADER, visit });
  }

  keys(take: (run: KeyBatch) => void, visit: Visit): void {
    this.runs.push(take);
    this.records.push({ reason: FOR_KEYS, visit });
  }
}
