import type { Feed, PartChooser, RecordParts, TextPattern, Visit } from '../../records/feed.ts';
import type { KeyBatch } from '../../records/key-batch.ts';
import type { Entry, Role } from '../../records/record.ts';
import { FOR_ADDRESS, FOR_DATES, FOR_DOCTEST, FOR_HEADER, FOR_KEYS, FOR_MATCH, FOR_WHOLE } from './protocol.ts';

/** The roles that have only a few different values. */
const LABEL_ROLES: readonly Role[] = ['granularity', 'language'];

const PATTERN_REASONS: Record<TextPattern, number> = { address: FOR_ADDRESS, header: FOR_HEADER, doctest: FOR_DOCTEST };

export interface PartRequest {
  choose: PartChooser;
  visit: Visit;
}

/** The scanner's `Feed`. It only stores what each collector subscribes to, and the scanner calls the callbacks. */
export class Subscriptions implements Feed {
  readonly split: string | undefined;
  /** For each kind of group, the roles in which its records must have the same value. */
  readonly roles = { roles: new Set<Role>(), years: new Set<Role>() };
  readonly groups: Record<'roles' | 'years' | 'shape', Visit[]> = { roles: [], years: [], shape: [] };
  /** The callbacks for single records, each with the `FOR_*` flag that says which records it needs. */
  readonly records: { reason: number; visit: Visit }[] = [];
  readonly parts: PartRequest[] = [];
  readonly values: PartRequest[] = [];
  /** The tests that decide which groups by roles have their records passed on for `FOR_MATCH`. */
  readonly tests: ((entry: Entry) => boolean)[] = [];
  readonly keyBatchHandlers: ((batch: KeyBatch) => void)[] = [];

  constructor(split: string | undefined) {
    this.split = split;
  }

  whole(visit: Visit): void {
    this.records.push({ reason: FOR_WHOLE, visit });
  }

  withParts(choose: PartChooser, visit: Visit): void {
    this.parts.push({ choose, visit });
  }

  byValues(parts: RecordParts, visit: Visit): void {
    this.values.push({ choose: () => parts, visit });
  }

  matching(roles: readonly Role[], test: (entry: Entry) => boolean, visit: Visit): void {
    for (const role of roles) this.roles.roles.add(role);
    this.tests.push(test);
    this.records.push({ reason: FOR_MATCH, visit });
  }

  byRoles(roles: readonly Role[], visit: Visit): void {
    // Each extra role multiplies the number of groups. Years are far fewer than projects, so these roles are added to
    // the groups by year.
    const by = roles.length > 0 && roles.every((role) => LABEL_ROLES.includes(role)) ? 'years' : 'roles';
    for (const role of roles) this.roles[by].add(role);
    this.groups[by].push(visit);
  }

  byYears(visit: Visit): void {
    this.groups.years.push(visit);
  }

  byMining(visit: Visit): void {
    // The scanner always divides the groups by year in this way.
    this.groups.years.push(visit);
  }

  byShape(visit: Visit): void {
    this.groups.shape.push(visit);
  }

  withDoubtfulDate(visit: Visit): void {
    this.records.push({ reason: FOR_DATES, visit });
  }

  withPattern(pattern: TextPattern, visit: Visit): void {
    this.records.push({ reason: PATTERN_REASONS[pattern], visit });
  }

  keys(take: (batch: KeyBatch) => void, visit: Visit): void {
    this.keyBatchHandlers.push(take);
    this.records.push({ reason: FOR_KEYS, visit });
  }
}
