import { type Collector, countingSteps, mergeMaps } from '../../dataset/records/collector.ts';
import { LONE_MODULE_ROLES, lacksProject } from '../../dataset/records/lone-module.ts';
import type { Entry, Role } from '../../dataset/records/record.ts';
import { distinct, sortedBy } from '../../dataset/text/order.ts';
import { byPosition, type Position } from '../../dataset/text/position.ts';

/** Says which roles the corpus's records fill, and from which columns. */
export interface Coverage {
  records: number;
  /** For each role, how many records fill it and from which columns. A role that no record fills is absent. */
  roles: Map<Role, { records: number; columns: string[] }>;
  firstWithoutProject?: Position;
  /** The fields that hold only dates. The `fields` figure's collector finds them, and an older lock lacks them. */
  dateFields?: string[];
  /** The fields inside objects and lists of objects. An older lock lacks them. */
  nestedFields?: NestedField[];
}

/** A field such as `failure.category`, or `comments[].category` in a list's items. */
export interface NestedField {
  value: string;
  /** The records that fill it, in at least one item. */
  records: number;
  types: string[];
}

export const coverageCollector: Collector<Coverage, Coverage> = {
  start: () => ({ records: 0, roles: new Map() }),
  ...countingSteps((feed, visit) => feed.byRoles([], visit), count),
  merge: (a, b) => ({
    records: a.records + b.records,
    roles: mergeMaps(a.roles, b.roles, (x, y) => ({
      records: x.records + y.records,
      columns: [...x.columns, ...y.columns],
    })),
    firstWithoutProject: earlier(a.firstWithoutProject, b.firstWithoutProject),
  }),
  finish(coverage) {
    for (const role of coverage.roles.values()) role.columns = distinct(role.columns);
    return { ...coverage, roles: new Map(sortedBy(coverage.roles, ([name]) => name)) };
  },
};

/**
 * Counts the modules on their own. Beside records of projects, a build accepts no others. Without those, the count is
 * known only if every record is one, and is otherwise 0.
 */
export function countLoneModules({ records, roles }: Coverage): number {
  const ofProjects = roles.get('project')?.records;
  if (ofProjects !== undefined) return records - ofProjects;
  return !roles.has('commit') && LONE_MODULE_ROLES.every((role) => roles.get(role)?.records === records) ? records : 0;
}

function count(coverage: Coverage, { role, columns }: Entry, position: Position, times: number): void {
  coverage.records += times;
  if (lacksProject(role)) coverage.firstWithoutProject = earlier(coverage.firstWithoutProject, position);
  for (const name of Object.keys(role) as Role[]) {
    const usage = coverage.roles.get(name) ?? { records: 0, columns: [] };
    if (usage.records === 0) coverage.roles.set(name, usage);
    usage.records += times;
    for (const column of columns[name] ?? []) if (!usage.columns.includes(column)) usage.columns.push(column);
  }
}

function earlier(a: Position | undefined, b: Position | undefined): Position | undefined {
  return a && b && byPosition(b, a) < 0 ? b : (a ?? b);
}
