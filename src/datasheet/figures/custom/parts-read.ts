import { CUSTOM_FIGURE_KINDS, type CustomEntry } from '../../../dataset/config/custom-schema.ts';
import { EVIDENCE_ROLES } from '../../../dataset/records/evidence.ts';
import type { RecordParts } from '../../../dataset/records/feed.ts';
import { ROLES, type Role } from '../../../dataset/records/record.ts';
import { type ExpressionPlace, pathsReadBy } from './expressions.ts';

/** The roles behind the variables other than `role`. */
const ROLES_BEHIND: Record<string, readonly Role[]> = {
  project: ['project'],
  flags: EVIDENCE_ROLES,
  verdict: EVIDENCE_ROLES,
};

interface PartsRead extends RecordParts {
  /** Whether the figures read a record's evidence, which is found by the hash of the whole record. */
  needsDigest: boolean;
}

/** Lists the parts of a record that some custom figures read. Returns undefined if they read all of it, or none. */
export function partsRead(entries: Record<string, CustomEntry>, site: ExpressionPlace): PartsRead | undefined {
  const paths = expressionsIn(entries).map((source) => pathsReadBy(site, source));
  if (paths.length === 0) return undefined;
  const fields = new Set<string>();
  const roles = new Set<Role>();
  for (const [variable = '', name] of paths.flat()) {
    if (variable === 'record' && name === undefined) return undefined;
    if (variable === 'record') fields.add(name as string);
    const named =
      variable === 'role' ? ROLES.filter((role) => name === undefined || role === name) : ROLES_BEHIND[variable];
    for (const role of named ?? []) roles.add(role);
  }
  const needsDigest = paths.flat().some(([variable = '']) => ROLES_BEHIND[variable] === EVIDENCE_ROLES);
  return { fields: [...fields], roles: [...roles], needsDigest };
}

/** Lists the expressions that read records. A `value` with a `where` counts every figure, and so reads all of each. */
function expressionsIn(entries: Record<string, CustomEntry>): string[] {
  return Object.values(entries).flatMap((entry) => {
    if (entry.value !== undefined) return entry.where === undefined ? [] : ['record'];
    const own = [entry.each, entry.where, ...CUSTOM_FIGURE_KINDS.map((kind) => entry[kind])];
    return [...own.filter((source) => source !== undefined), ...expressionsIn(entry.custom ?? {})];
  });
}
