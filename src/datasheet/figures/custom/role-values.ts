import { LIST_ROLES, listOf } from '../../../dataset/corpus/list-roles.ts';
import { type Entry, ROLES } from '../../../dataset/records/record.ts';

/** Returns the function that gives the variable `role` for a record. It has only the roles that `reads` may need. */
export function roleVariable(reads: string[][]): (entry: Entry) => object {
  const rolesRead = reads.filter(([name]) => name === 'role').map(([, role]) => role);
  const lists = LIST_ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  const named = ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  return (entry) => {
    const roles: Record<string, unknown> = {};
    for (const role of named) roles[role] = entry.role[role] ?? null;
    for (const role of lists) roles[role] = listOf(entry, role);
    return roles;
  };
}
