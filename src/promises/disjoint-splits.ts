import type { Config } from '../config/config.ts';
import { type Collector, counting, mergeMaps } from '../model/collector.ts';
import { type Finding, finding } from '../model/finding.ts';
import { sortedBy } from '../model/order.ts';
import { listed, quoted } from '../model/phrases.ts';
import { byPosition, type Position, showPlace } from '../model/position.ts';
import { projectKey } from '../model/project.ts';
import { type Role, roleValues } from '../model/record.ts';

interface Sighting {
  role: Role;
  value: string;
  position: Position;
}

/** A role's value → the splits that have it, each with its first record. */
type Sightings = Map<string, Map<string, Sighting>>;

export function disjointRoles({ promises: { disjointSplits } }: Config): Role[] {
  return disjointSplits === true ? ['project'] : [disjointSplits || []].flat();
}

export function disjointSplits(roles: Role[]): Collector<Sightings, Finding[]> {
  return {
    start: () => new Map(),
    ...counting(
      (feed, visit) => feed.byRoles(roles, visit),
      (sightings, entry, position) => {
        for (const role of roles) {
          for (const value of roleValues(entry, role)) {
            const key = `${role}\0${role === 'project' ? projectKey(value) : value}`;
            mergeMaps(sightings, new Map([[key, new Map([[entry.split ?? '', { role, value, position }]])]]), join);
          }
        }
      },
    ),
    merge: (a, b) => mergeMaps(a, b, join),
    finish: (sightings) =>
      sortedBy(
        [...sightings].filter(([, splits]) => splits.size > 1),
        ([key]) => key,
      ).map(([, splits]) => overlap(splits)),
  };
}

function join(a: Map<string, Sighting>, b: Map<string, Sighting>): Map<string, Sighting> {
  return mergeMaps(a, b, (x, y) => (byPosition(x.position, y.position) <= 0 ? x : y));
}

function overlap(splits: Map<string, Sighting>): Finding {
  const all = [...splits].sort(([, a], [, b]) => byPosition(a.position, b.position));
  const { role, value, position } = all.map(([, sighting]) => sighting).at(-1) as Sighting;
  const where = listed(all.map(([split, each]) => `${quoted(split)} (${showPlace(each.position)})`));
  return finding(
    'split-overlap',
    `The ${role} ${quoted(value)} is in the splits ${where}. Move its records into one.`,
    position,
  );
}
