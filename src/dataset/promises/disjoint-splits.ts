import { type Collector, countingSteps, mergeMaps } from '../records/collector.ts';
import { projectKey } from '../records/project.ts';
import { type Role, roleValues } from '../records/record.ts';
import { sortedBy } from '../text/order.ts';
import { listed, quoted } from '../text/phrases.ts';
import { byPosition, type Position, showPlace } from '../text/position.ts';
import type { SettingTypes, Violation } from './promise.ts';
import { definePromise, missingRole } from './promise.ts';

interface Occurrence {
  role: Role;
  value: string;
  position: Position;
}

/** For each value of a role, the splits that have that value, each with the first record that does. */
type Occurrences = Map<string, Map<string, Occurrence>>;

export const disjointSplitsPromise = definePromise({
  setting: 'roles',
  description: 'The roles whose values no two splits share. `true` means `project`.',
  findings: {
    'split-overlap': { severity: 'error', meaning: 'Two splits share a project, or a value of another chosen role.' },
  },
  offer: [
    { value: 'project', comment: 'no project in two splits' },
    { value: 'module', comment: 'no module in two splits' },
  ],
  whatIsMissing(setting, corpus) {
    if (corpus.splits < 2) return 'two splits. Give them as `corpus: { test: test.jsonl, dev: dev.jsonl }`';
    return rolesIn(setting)
      .map((role) => missingRole(corpus, role))
      .find(Boolean);
  },
  checkRecords: (setting) => overlapCollector(rolesIn(setting)),
  forTemplate: (setting, { isKept }) => (isKept ? rolesIn(setting) : []),
});

function rolesIn(setting: SettingTypes['roles']): Role[] {
  return setting === true ? ['project'] : [setting || []].flat();
}

function overlapCollector(roles: Role[]): Collector<Occurrences, Violation<'split-overlap'>[]> {
  return {
    start: () => new Map(),
    ...countingSteps(
      (feed, visit) => feed.byRoles(roles, visit),
      (occurrences, entry, position) => {
        for (const role of roles) {
          for (const value of roleValues(entry, role)) {
            const key = `${role}\0${role === 'project' ? projectKey(value) : value}`;
            mergeMaps(occurrences, new Map([[key, new Map([[entry.split ?? '', { role, value, position }]])]]), join);
          }
        }
      },
    ),
    merge: (a, b) => mergeMaps(a, b, join),
    finish: (occurrences) =>
      sortedBy(
        [...occurrences].filter(([, splits]) => splits.size > 1),
        ([key]) => key,
      ).map(([, splits]) => overlap(splits)),
  };
}

function join(a: Map<string, Occurrence>, b: Map<string, Occurrence>): Map<string, Occurrence> {
  return mergeMaps(a, b, (x, y) => (byPosition(x.position, y.position) <= 0 ? x : y));
}

function overlap(splits: Map<string, Occurrence>): Violation<'split-overlap'> {
  const all = [...splits].sort(([, a], [, b]) => byPosition(a.position, b.position));
  const { role, value, position } = all.map(([, occurrence]) => occurrence).at(-1) as Occurrence;
  const where = listed(all.map(([split, each]) => `${quoted(split)} (${showPlace(each.position)})`));
  const message = `The ${role} ${quoted(value)} is in the splits ${where}. Move its records into one.`;
  return { code: 'split-overlap', message, place: position };
}
