import type { JsonRecords } from '../../config/schema.ts';
import { roleByName } from '../../config/usual-names.ts';
import { type Fields, isFields, normalizedName, type Role, type Value } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';
import { listed, quoted } from '../../text/phrases.ts';
import type { Position } from '../../text/position.ts';
import { fieldValue } from '../roles.ts';
import { fieldSetting, type JsonSettings } from './settings.ts';
import { detectTable, isSplitTable } from './table-detect.ts';

/** A field whose value could be the file's records: a list of objects, or objects keyed by id. */
interface Collection {
  path: string[];
  items: Fields[];
}

/** The roles that a record has and that a description of a whole dataset seldom has. */
const IDENTIFYING_ROLES: readonly Role[] = ['id', 'fingerprint', 'project', 'url', 'commit'];
/**
 * `RECORDS_NAME` matches fields that usually hold records, and `METADATA_NAME` those that do not. Both test a
 * `plainName`.
 */
const RECORDS_NAME =
  /^(data|dataset|records|rows|items|entries|results|examples|samples|instances|tasks|problems|bugs|defects|vulnerabilities|cveitems|train|test|dev|validation)$/;
const METADATA_NAME =
  /^\$?(dataset)?(info|meta|metadata|header|schema|version|description|licen[cs]es?|authors|creators|contributors|maintainers|citations?|count|total|totalcount|generated(at|by|on)?)$/;
const MAX_LEVELS = 3;

/** Thrown when a file is one object, and it is unclear where its records are. */
export class AmbiguousRecordsError extends DatasheetError {}

function ambiguousRecordsError(choices: string[], position: Position): DatasheetError {
  const remedy = `Set \`jsonRecords\` beside \`corpus\` in datasheet.yaml: to ${choices.join('; to ')}; or to \`one\` if the file is one record.`;
  return new AmbiguousRecordsError(
    'bad-input',
    `This file is one object, and its records could be read in several ways. ${remedy}`,
    position,
  );
}

/**
 * Detects where the records are in a file that is one JSON object, as a value of `jsonRecords`. Throws if that is
 * unclear.
 */
export function detectJsonRecords(object: Fields, settings: JsonSettings, position: Position): JsonRecords {
  const names = Object.keys(object);
  if (names.length === 0) return 'byId';
  if (isSplitTable(object)) return 'byColumn';
  if (settings.recordFields?.some((fields) => sharesMostNames(fields, names))) return 'one';

  const isWrapper = names.some((name) => RECORDS_NAME.test(normalizedName(name)) && isWrapped(object, name));
  const table = detectTable(object, settings);
  // An entry such as "_meta" beside the ids must not be counted as a record.
  const hasMetadata = names.some((name) => METADATA_NAME.test(normalizedName(name)));
  if (table === 'byColumn' || (table && !isWrapper && !hasMetadata)) return table;

  const outerRoles = identifyingRoles([object], settings);
  const collections = findCollections(object, [], settings);
  const [first, ...others] = collections;
  if (outerRoles.length > 0 && collections.every((each) => belongsToRecord(each, outerRoles, settings))) return 'one';
  if (outerRoles.length === 0 && first && others.length === 0 && holdsRecords(first, object, settings))
    return fieldSetting(first.path);
  if (!first && !mayBeTable(object) && !hasRecordsAsValues(object, settings)) return 'one';
  throw ambiguousRecordsError(choicesFor(collections, object), position);
}

/** Whether two lists of field names have more than half of all their names in common. */
export function sharesMostNames(a: readonly string[], b: readonly string[]): boolean {
  const all = new Set([...a, ...b]).size;
  return 2 * (a.length + b.length - all) > all;
}

/** Lists the identifying roles that some of these objects fill, through a configured column or a usual column name. */
export function identifyingRoles(objects: Fields[], { roles = {} }: JsonSettings): Role[] {
  const isPlain = (value: Value | undefined): boolean => value !== undefined && typeof value !== 'object';
  const fills = (object: Fields, role: Role): boolean => {
    const setting = roles[role];
    const columns = setting ? [typeof setting === 'string' ? setting : setting.from].flat() : [];
    return (
      columns.some((column) => isPlain(fieldValue(object, column))) ||
      Object.keys(object).some((name) => roleByName(name) === role && isPlain(object[name]))
    );
  };
  return IDENTIFYING_ROLES.filter((role) => objects.slice(0, 100).some((object) => fills(object, role)));
}

/** Whether a field is all that the object has, apart from metadata. */
function isWrapped(object: Fields, field: string): boolean {
  return Object.keys(object).every((name) => name === field || METADATA_NAME.test(normalizedName(name)));
}

function findCollections(object: Fields, parent: string[], settings: JsonSettings): Collection[] {
  return Object.entries(object).flatMap(([name, value]): Collection[] => {
    const path = [...parent, name];
    if (typeof value !== 'object' || value === null || METADATA_NAME.test(normalizedName(name))) return [];
    const values = Object.values(value);
    const items = values.filter(isFields);
    const hasRecordsName = RECORDS_NAME.test(normalizedName(name));
    if (Array.isArray(value)) {
      const isEmptyWrapper = values.length === 0 && parent.length === 0 && isWrapped(object, name);
      return items.length > 0 || isEmptyWrapper ? [{ path, items }] : [];
    }
    const isUnderMetadata = parent.length === 0 && Object.keys(object).length > 1 && isWrapped(object, name);
    const isKeyed =
      hasRecordsName || isUnderMetadata
        ? values.length > 0 && items.length === values.length && detectTable(value, settings) !== 'byColumn'
        : items.length > 1 && detectTable(value, settings) === 'byId';
    if (isKeyed) return [{ path, items }];
    return path.length < MAX_LEVELS ? findCollections(value, path, settings) : [];
  });
}

/**
 * Whether a collection is only a detail of one record, such as a bug's list of comments. `outerRoles` are the
 * identifying roles of the object that holds the collection.
 */
function belongsToRecord({ path, items }: Collection, outerRoles: Role[], settings: JsonSettings): boolean {
  const itemRoles = identifyingRoles(items, settings);
  const hasRecordsName = path.length === 1 && RECORDS_NAME.test(normalizedName(path[0] ?? ''));
  const hasOwnId = outerRoles.some((role) => role !== 'project' && role !== 'url');
  // An object that names only a project is probably a per-project file, so the items in it are the records.
  if (!hasOwnId) return items.length === 0;
  if (hasRecordsName) return outerRoles.length > itemRoles.length + 1 && outerRoles.includes('id');
  return outerRoles.length > itemRoles.length;
}

/** Whether the only collection of an object that has no identifying role is the file's records. */
function holdsRecords({ path, items }: Collection, object: Fields, settings: JsonSettings): boolean {
  const itemRoles = identifyingRoles(items, settings);
  // Another field could hold records too, in a form that is not a collection.
  if (hasRecordsAsValues(object, settings)) return false;
  return (
    RECORDS_NAME.test(normalizedName(path.at(-1) ?? '')) ||
    isWrapped(object, path[0] ?? '') ||
    itemRoles.some((role) => role !== 'id')
  );
}

/** Whether several fields of an object each look like a record, as in a file keyed by id that also has a version. */
function hasRecordsAsValues(object: Fields, settings: JsonSettings): boolean {
  const entries = Object.entries(object).filter(
    ([name, value]) => isFields(value) && !METADATA_NAME.test(normalizedName(name)),
  );
  return entries.length > 1 && detectTable(Object.fromEntries(entries), settings) === 'byId';
}

/** Whether an object has only lists and objects, or has a field such as `data` with lists or objects in it. */
function mayBeTable(object: Fields): boolean {
  const isNested = (value: Value): value is Fields | Value[] => typeof value === 'object' && value !== null;
  const filled = Object.entries(object).filter(([, value]) => value !== null);
  return (
    (filled.length > 0 && filled.every(([, value]) => isNested(value))) ||
    filled.some(
      ([name, value]) =>
        RECORDS_NAME.test(normalizedName(name)) && isNested(value) && Object.values(value).some(isNested),
    )
  );
}

function choicesFor(collections: Collection[], object: Fields): string[] {
  const fields = collections.map(({ path }) => quoted(fieldSetting(path)));
  const values = Object.values(object);
  return [
    ...(fields.length > 0 ? [`${listed(fields, { joiner: 'or', limit: 5 })} if that field holds the records`] : []),
    ...(fields.length > 1 ? ['a list of those fields if several do'] : []),
    ...(fields.length === 0 || values.every(isFields) ? ['`byId` if each key is the id of a record'] : []),
    ...(values.every((value) => typeof value === 'object') ? ['`byColumn` if each key is the name of a column'] : []),
  ];
}
