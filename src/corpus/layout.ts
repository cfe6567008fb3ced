import type { Config, DeepReadonly } from '../config/config.ts';
import { knownSchema } from '../config/known-schemas.ts';
import type { RoleSetting } from '../config/schema.ts';
import { roleByName, SIDE_TABLE_NAMES } from '../config/usual-names.ts';
import { DatasheetError } from '../model/failure.ts';
import { listed, quoted } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { type Entry, KEY_FIELD, normalizedName, type Role } from '../model/record.ts';

/** Says which columns of a record supply one role. */
export interface Binding {
  role: Role;
  from: string[];
  match?: RegExp;
  /** True if the column was chosen by its name, and not set in the config. */
  isGuess: boolean;
  /** True if the role is read from the side table, which can be done only once the record's project is known. */
  readsTable?: boolean;
}

/** Where the roles are, in every record that has these keys. */
export interface Layout {
  keys: string[];
  bindings: Binding[];
  columns: Entry['columns'];
}

/** Thrown when several columns could fill one role, and the config does not say which. */
export class AmbiguousRoleError extends DatasheetError {
  readonly role: Role;
  readonly columns: string[];

  constructor(role: Role, columns: string[], position: Position) {
    const choice = `Say which in datasheet.yaml, such as \`roles: { ${role}: ${columns[0]} }\`.`;
    super('bad-input', `${listed(columns.map(quoted))} could each be the record's ${role}. ${choice}`, position);
    this.role = role;
    this.columns = columns;
  }
}

/**
 * Finds the columns that fill each wanted role in a record with these keys. Other records play no part, so that no
 * figure depends on which record came first.
 */
export function findLayout(
  keys: string[],
  wanted: readonly Role[],
  { roles, projectRows }: Config,
  position: Position,
): Layout {
  const schema = knownSchema(keys);
  const usualRoles = keys.map(roleByName);

  const [row = {}] = projectRows?.values() ?? [];
  const inTable = (role: Role): string[] => {
    const names = SIDE_TABLE_NAMES[role]?.map(normalizedName) ?? [];
    return Object.keys(row).flatMap((column) => (names.includes(normalizedName(column)) ? `project.${column}` : []));
  };

  const usesKnownCommit =
    roles.commit === undefined ||
    configuredBindings('commit', roles.commit, keys)[0]?.from.join() === schema?.roles.commit;

  const bindings = wanted.flatMap((role): Binding[] => {
    const setting = roles[role];
    if (setting !== undefined) return configuredBindings(role, setting, keys);
    // A known schema's patches apply to its own commit column, and not to one that the config names instead.
    if ((role === 'patch' || role === 'testPatch') && !usesKnownCommit) return [];
    const known = schema?.roles[role];
    const from =
      known !== undefined && keys.includes(known) ? [known] : keys.filter((_, index) => usualRoles[index] === role);
    if (from.length === 0) from.push(...inTable(role));
    if (from.length === 0 && role === 'id' && keys.includes(KEY_FIELD)) from.push(KEY_FIELD);
    if (from.length > 1) throw new AmbiguousRoleError(role, from, position);
    return from.length === 1 ? [{ role, from, isGuess: true }] : [];
  });
  for (const binding of bindings) {
    binding.readsTable =
      projectRows !== undefined &&
      binding.role !== 'project' &&
      binding.from.some((name) => name.startsWith('project.'));
  }
  return { keys, bindings, columns: Object.fromEntries(bindings.map(({ role, from }) => [role, from])) };
}

function configuredBindings(role: Role, setting: DeepReadonly<RoleSetting>, keys: string[]): Binding[] {
  if (setting === false) return [];
  const { from, match } = typeof setting === 'string' ? { from: setting, match: undefined } : setting;
  const matchingKey = (name: string): string =>
    keys.includes(name) ? name : (keys.find((key) => normalizedName(key) === normalizedName(name)) ?? name);
  return [
    {
      role,
      from: [from].flat().map(matchingKey),
      match: match === undefined ? undefined : new RegExp(match),
      isGuess: false,
    },
  ];
}
