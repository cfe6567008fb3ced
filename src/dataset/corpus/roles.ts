import type { Config } from '../config/config.ts';
import { CITATION_ROLES } from '../records/citation.ts';
import { projectAt, projectKey, repositoryOfPage } from '../records/project.ts';
import { DATE_ROLES, type Entry, type Fields, ROLES, type Role, type Value } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import { distinct, foldedKey, groupBy } from '../text/order.ts';
import { quoted } from '../text/phrases.ts';
import type { Position } from '../text/position.ts';
import { type DateSettings, utcDay } from './dates.ts';
import { type Binding, findLayout, type Layout } from './layout.ts';
import { identifiedLicense, statesNoLicense } from './license-role.ts';
import { linkedRepository, MissingLinkError } from './link-columns.ts';
import { UnreadableDateError } from './unreadable-date.ts';
import { UnusableRoleError } from './unusable-role.ts';

/** The roles that hold prose or code. Their values are never trimmed or normalised. */
const VERBATIM = new Set<Role>(['spec', 'source', 'sourceAfter', 'subject', 'patch', 'testPatch']);
/**
 * If a column that was guessed for one of these roles holds a list or an object, it is ignored instead of being an
 * error.
 */
const OPTIONAL = new Set<Role>([
  'granularity',
  'language',
  'parent',
  'parentDate',
  'module',
  'testFile',
  'tests',
  'passToPass',
  'paths',
  'commits',
  ...VERBATIM,
]);

/** What R writes for an empty cell. */
export const R_MISSING = 'NA';

export type RoleReader = (fields: Fields, position: Position) => Entry;

/** Makes the function that gives each record its roles, or only some of them. */
export function roleReader(config: Config, split?: string, wanted: readonly Role[] = ROLES): RoleReader {
  let layout: Layout | undefined;
  return (fields, position) => {
    const keys = Object.keys(fields);
    if (layout?.keys.length !== keys.length || layout.keys.some((key, index) => key !== keys[index])) {
      layout = findLayout(keys, wanted, config, position);
    }
    const entry = readRoles(fields, position, layout, config, split);
    // An edit asks for only some roles, and is spared this check: it may have deleted the project's row already.
    if (config.projects && entry.role.project !== undefined && !entry.project && wanted === ROLES) {
      throw new DatasheetError(
        'bad-input',
        `The project ${quoted(entry.role.project)} is not in ${config.projects.from}. Add a row for it.`,
        position,
      );
    }
    return entry;
  };
}

/** Reads the roles that a layout binds. `fields` need have only the columns that those come from. */
export function readRoles(
  fields: Fields,
  position: Position,
  { bindings, columns }: Omit<Layout, 'keys'>,
  config: Config,
  split: string | undefined,
): Entry {
  const role: Entry['role'] = {};
  const read = (binding: Binding, from: Fields): void => {
    const readColumns = (names: string[]): string | undefined =>
      readRole({ ...binding, from: names }, from, position, config.dates);
    const value =
      binding.joinsIf || binding.readsLinks
        ? readClues(binding, from, readColumns)
        : readRole(binding, from, position, config.dates);
    if (value) role[binding.role] = value;
    else if (binding.readsLinks && config.links === 'required') throw new MissingLinkError();
  };
  for (const binding of bindings) if (!binding.readsTable) read(binding, fields);
  if (config.roles.project !== false) nameProject(role);

  const project = role.project === undefined ? undefined : config.projectRows?.get(projectKey(role.project));
  for (const binding of bindings) if (binding.readsTable) read(binding, { ...fields, project: project ?? null });
  if (role.license !== undefined && statesNoLicense(role.license)) delete role.license;
  const identified =
    role.license === undefined && config.identified ? identifiedLicense(config.identified, role) : undefined;
  if (identified !== undefined) role.license = identified;
  return { fields, role, columns, split, project, isIdentified: identified !== undefined };
}

/** Adds to some roles those that `readRoles` may derive them from. */
export function withSourceRoles(roles: readonly Role[], { projectRows, identified }: Config): Role[] {
  const mayBeIdentified = identified !== undefined && roles.includes('license');
  const needsProject =
    mayBeIdentified || roles.some((role) => projectRows !== undefined || role === 'project' || role === 'url');
  return [...roles, ...(needsProject ? (['project', 'url'] as const) : []), ...(mayBeIdentified ? CITATION_ROLES : [])];
}

/** Reads a role from columns that were found by name, but that count only if their values have the right form. */
function readClues(
  { from, joinsIf }: Binding,
  fields: Fields,
  readColumns: (names: string[]) => string | undefined,
): string | undefined {
  const plain = from.filter((name) => typeof fields[name] !== 'object');
  if (!joinsIf) return plain.map((name) => linkedRepository(name, readColumns([name]))).find(Boolean);
  const joined = plain.length === from.length ? readColumns(from) : undefined;
  return joined !== undefined && joinsIf.test(joined) ? joined : readColumns(from.slice(-1));
}

function readRole(binding: Binding, fields: Fields, position: Position, dates: DateSettings): string | undefined {
  const { role, from, match } = binding;
  let text: string | undefined;
  for (const name of from) {
    const part = asText(name === '$file' ? position.file : fieldValue(fields, name), binding, position);
    if (part === undefined || part.trim() === '' || (part === R_MISSING && role !== 'id')) return undefined;
    const tidy = VERBATIM.has(role) ? part : tidied(part);
    text = text === undefined ? tidy : `${text}/${tidy}`;
  }
  if (text !== undefined && match) text = extract(text, match, role, position);
  if (text === undefined || !DATE_ROLES.includes(role)) return text;

  const day = utcDay(text, dates);
  if (typeof day === 'string') return day;
  throw new UnreadableDateError(text, day, binding, position);
}

/** Drops zero-width characters, trims spaces and normalises Unicode. Most values are plain ASCII, and skip all that. */
export function tidied(text: string): string {
  return /^[!-~]+$/.test(text)
    ? text
    : text
        .replace(/[\u200B\u2060\uFEFF]/g, '')
        .trim()
        .normalize();
}

/** Returns the value of the column `name`, or else follows `name` as a dotted path into nested fields. */
export function fieldValue(fields: Fields, name: string): Value | undefined {
  if (Object.hasOwn(fields, name)) return fields[name];
  let value: Value | undefined = fields;
  for (const key of name.split('.')) {
    value =
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
  }
  return value;
}

function asText(value: Value | undefined, { role, from, isGuess }: Binding, position: Position): string | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) {
    // A list does not say whether its licences are alternatives, so assume that all of them apply.
    if (role === 'license')
      return value.map((item) => (value.length > 1 && /\s/.test(item) ? `(${item})` : item)).join(' AND ');
    if (role === 'paths' || role === 'tests' || role === 'passToPass' || role === 'commits') return value.join('\n');
  }
  if (role === 'language' && Array.isArray(value) && value.every((item) => typeof item === 'string' || item === null))
    return languageLines(value);
  if (isGuess && OPTIONAL.has(role)) return undefined;
  const example = `${from[0]}.${Object.keys(value)[0] ?? 'name'}`;
  const remedy = `Set \`roles.${role}\` in datasheet.yaml to the part that is, such as ${quoted(example)}, or to false.`;
  throw new UnusableRoleError(
    role,
    `${quoted(from.join(', '))} holds a list or an object, so it cannot be the ${role}. ${remedy}`,
    position,
  );
}

/**
 * Joins a list of languages into one text, with a line for each different language. The list's order makes no
 * difference.
 */
function languageLines(list: (string | null)[]): string {
  const names = distinct(list.map((item) => tidied(item ?? ''))).filter((name) => name !== '' && name !== R_MISSING);
  return Array.from(groupBy(names, foldedKey).values(), ([first]) => first).join('\n');
}

function extract(text: string, pattern: RegExp, role: Role, position: Position): string {
  const match = pattern.exec(text);
  if (match) return match.length > 1 ? match.slice(1).filter(Boolean).join('/') : match[0];
  throw new DatasheetError(
    'bad-input',
    `${quoted(text)} does not fit \`roles.${role}.match\`. Mend the record or the pattern.`,
    position,
  );
}

/** Sets `role.project` to the project's name, where the record gives a URL as its project, or has only a `url`. */
function nameProject(role: Entry['role']): void {
  if (role.url !== undefined) role.url = repositoryOfPage(role.url) ?? role.url;
  const nameOrUrl = role.project === undefined ? role.url : (repositoryOfPage(role.project) ?? role.project);
  const name = nameOrUrl === undefined ? undefined : projectAt(nameOrUrl);
  if (role.project && name === undefined) role.project = role.project.replace(/^([^/]+\/[^/]+?)(\.git\/?|\/)$/, '$1');
  if (nameOrUrl === undefined || name === undefined) return;
  // Keep the URL, unless it is on github.com, where the name is enough.
  if (/^\w+:\/\//.test(nameOrUrl) && !/^[^/]*\/\/(www\.)?github\.com\//i.test(nameOrUrl)) role.url ??= nameOrUrl;
  role.project = name;
}
