import type { Config, DeepReadonly } from '../config/config.ts';
import { knownSchema } from '../config/known-schemas.ts';
import type { RoleSetting } from '../config/schema.ts';
import { isBugColumn, isOwnerColumn, roleByName, SIDE_TABLE_NAMES } from '../config/usual-names.ts';
import { type Entry, KEY_FIELD, normalizedName, type Role } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import { listed, quoted } from '../text/phrases.ts';
import type { Position } from '../text/position.ts';
import { linkColumns } from './link-columns.ts';

/** Says which columns of a record supply one role. */
export interface Binding {
  role: Role;
  from: string[];
  match?: RegExp;
  /** If set, the columns are joined only where the result fits this. Elsewhere the last column alone is the value. */
  joinsIf?: RegExp;
  /** True if each column holds links, and the role is the repository of the first that leads into one. */
  readsLinks?: boolean;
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

const OWNER_AND_NAME = /^[\w.-]+\/[^/:]+$/;
/** pandas and spreadsheets may write a whole number as 1.0 or 1E+00. */
const PROJECT_AND_NUMBER = /\/\d+(\.\d+)?(e\+?\d+)?$/i;

/**
 * Finds the columns that fill each wanted role in a record with these keys. Other records play no part, so that no
 * figure depends on which record came first.
 */
export function findLayout(
  keys: string[],
  wanted: readonly Role[],
  { roles, projectRows, links }: Config,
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

  // A side table whose projects have no owner decides how they are named.
  const [listedProject = '/'] = projectRows?.keys() ?? [];
  const owner = listedProject.includes('/') ? keys.filter(isOwnerColumn).slice(0, 1) : [];

  /** Adds the columns that a value may need to be unique: a project's owner, or the project that numbers a bug. */
  const qualified = (role: Role, column: string): Pick<Binding, 'from' | 'joinsIf'> => {
    if (role === 'project' && owner.length > 0) return { from: [...owner, column], joinsIf: OWNER_AND_NAME };
    if (role !== 'id' || !isBugColumn(column)) return { from: [column] };
    const named = keys[usualRoles.indexOf('project')];
    const usual = named === undefined ? [] : [...owner, named];
    const project = configuredBindings('project', roles.project ?? false, keys)[0]?.from ?? usual;
    return project.length > 0 ? { from: [...project, column], joinsIf: PROJECT_AND_NUMBER } : { from: [column] };
  };

  const linkBindings = (): Binding[] => {
    const from = links === 'ignored' ? [] : linkColumns(keys);
    const hasUrl = roles.url === undefined ? usualRoles.includes('url') : roles.url !== false;
    return from.length === 0 || hasUrl ? [] : [{ role: 'project', from, isGuess: true, readsLinks: true }];
  };

  const bindings = wanted.flatMap((role): Binding[] => {
    const setting = roles[role];
    if (setting !== undefined) return configuredBindings(role, setting, keys);
    // A known schema's patches apply to its own commit column, and not to one that the config names instead.
    if ((role === 'patch' || role === 'testPatch') && !usesKnownCommit) return [];
    // A config that takes the author's date as the record's date leaves no second date to compare it with.
    if (
      role === 'authored' &&
      configuredBindings('date', roles.date ?? false, keys)[0]?.from.some((name) => roleByName(name) === role)
    )
      return [];
    const known = schema?.roles[role];
    const from =
      known !== undefined && keys.includes(known) ? [known] : keys.filter((_, index) => usualRoles[index] === role);
    if (from.length === 0) from.push(...inTable(role));
    if (from.length === 0 && role === 'id' && keys.includes(KEY_FIELD)) from.push(KEY_FIELD);
    if (from.length > 1) throw new AmbiguousRoleError(role, from, position);
    if (role === 'project' && from.length === 0) return linkBindings();
    return from.map((column) => ({ role, isGuess: true, ...qualified(role, column) }));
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
