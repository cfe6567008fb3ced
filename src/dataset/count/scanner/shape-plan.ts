import type { Binding } from '../../corpus/layout.ts';
import { MINING_FIELDS } from '../../records/mined.ts';
import { DATE_ROLES, type Role } from '../../records/record.ts';
import { HOST_READS, NUMBER, OTHER_LIST, OTHER_TEXT, TEXT, TEXT_LIST } from './protocol.ts';
import type { Subscriptions } from './subscriptions.ts';

/** Tells the scanner how to count the lines of one shape, that is, lines with the same field names and types. */
export interface ShapePlan {
  /** A key that two shapes share if their records fill the same roles from the same columns, and have the same `MINING_FIELDS`. */
  layout: string;
  /**
   * The plan as WebAssembly reads it: eight lists of fields, each written as its length and then the fields' indexes.
   * - List 1: the fields whose values define a `BY_ROLES` group.
   * - List 2: the fields whose values define a `BY_YEARS` group, together with the periods of the next three.
   * - Lists 3 to 5: the field of each of the `DATE_ROLES`.
   * - List 6: the `MINING_FIELDS`. Their values divide a `BY_YEARS` group only on a line that may be marked as mined.
   * - Lists 7 and 8: the fields that make up the id and the fingerprint.
   */
  words: number[];
  /** The indexes of the fields that `abridge` must keep whole. */
  kept: Set<number>;
  /** The indexes of the fields that are read as a date role on every line, so that any other value is an error. */
  readAsDates: number[];
}

/** The roles that identify a project. Either can be derived from the other, and they select the side table's row. */
const PROJECT_ROLES: readonly Role[] = ['project', 'url'];
/** The roles with long values, which are shortened unless a collector asks for them. */
const LONG_ROLES: readonly Role[] = [
  'spec',
  'source',
  'sourceAfter',
  'subject',
  'paths',
  'commits',
  'tests',
  'passToPass',
  'patch',
  'testPatch',
];

/** Lists the indexes of the top-level fields that a role reads. For a nested `a.b`, that is the index of `a`. */
export function columnsRead({ from }: Binding, names: string[]): number[] {
  return from
    .map((name) => names.indexOf(names.includes(name) ? name : (name.split('.')[0] ?? '')))
    .filter((index) => index >= 0);
}

/**
 * Chooses the fields by which to group the records of one shape. Records share a group only if they agree in the roles
 * that collectors have `requested`, and in every value that could make the role reader treat them differently.
 */
export function planShape(
  names: string[],
  types: number[],
  bindings: Binding[],
  requested: Subscriptions['roles'],
): ShapePlan {
  /** Whether the role is read straight from the record's top-level columns, with no pattern and no side table. */
  const isDirect = ({ from, match, joinsIf, readsLinks, readsTable }: Binding): boolean =>
    !(match || joinsIf || readsLinks || readsTable) && from.every((name) => name !== '$file' && names.includes(name));
  /** Whether the types of the role's columns are enough to tell if the role is filled. */
  const isDecidedByType = (binding: Binding): boolean =>
    // Columns that are only sometimes joined fill the role whenever the last is filled.
    isDirect({ ...binding, joinsIf: undefined }) &&
    // A text such as NOASSERTION states no licence.
    binding.role !== 'license' &&
    columnsOf(binding).every((index) => types[index] !== OTHER_TEXT && types[index] !== OTHER_LIST) &&
    // A list of languages may have only blank items.
    !(binding.role === 'language' && columnsOf(binding).some((index) => types[index] === TEXT_LIST));
  const columnsOf = (binding: Binding): number[] => columnsRead(binding, names);
  const fieldsWhere = (test: (binding: Binding) => boolean): number[] => [
    ...new Set(bindings.filter(test).flatMap(columnsOf)),
  ];

  const isDate = ({ role }: Binding): boolean => DATE_ROLES.includes(role);
  const isPlainDate = (binding: Binding): boolean => isDate(binding) && isDirect(binding) && binding.from.length === 1;
  /** Whether the records of a `BY_YEARS` group must have exactly the same value for the role. */
  const needsExactValue = (binding: Binding): boolean =>
    requested.years.has(binding.role) || (isDate(binding) && !isPlainDate(binding));
  const yearsNeedProject = bindings.some((binding) => needsExactValue(binding) && binding.readsTable);
  const byRoles = fieldsWhere(
    (binding) => requested.roles.has(binding.role) || PROJECT_ROLES.includes(binding.role) || !isDecidedByType(binding),
  );
  const byYears = fieldsWhere(
    (binding) => needsExactValue(binding) || (yearsNeedProject && PROJECT_ROLES.includes(binding.role)),
  );
  const mining = MINING_FIELDS.map((name) => names.indexOf(name)).filter(
    (index) => types[index] === TEXT || types[index] === OTHER_TEXT,
  );
  const withLength = (fields: number[]): number[] => [fields.length, ...fields];
  const dateList = (role: Role): number[] => withLength(fieldsWhere((each) => each.role === role && isPlainDate(each)));
  const keyList = (role: Role): number[] => {
    const binding = bindings.find((each) => each.role === role);
    return binding && !isDirect(binding) ? [HOST_READS] : withLength(binding ? columnsOf(binding) : []);
  };

  return {
    layout: JSON.stringify([
      mining.map((index) => names[index]),
      bindings.map((binding) => [
        binding.role,
        binding.from,
        columnsOf(binding).map((index) => [names[index], types[index]]),
      ]),
    ]),
    words: [
      withLength(byRoles),
      withLength(byYears),
      ...DATE_ROLES.map(dateList),
      withLength(mining),
      keyList('id'),
      keyList('fingerprint'),
    ].flat(),
    kept: new Set([...byRoles, ...mining, ...fieldsWhere(({ role }) => !LONG_ROLES.includes(role))]),
    readAsDates: fieldsWhere(isPlainDate).filter((index) => types[index] === TEXT || types[index] === NUMBER),
  };
}
