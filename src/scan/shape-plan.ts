import type { Binding } from '../corpus/layout.ts';
import type { Role } from '../model/record.ts';
import { HOST_READS, OTHER_LIST, OTHER_TEXT, TEXTS } from './protocol.ts';
import type { Subscriptions } from './subscriptions.ts';

/** How the scanner is to count the lines of one shape. */
export interface ShapePlan {
  /** The same for two shapes whose records fill the same roles from the same columns. */
  layout: string;
  /**
   * Six lists of fields, each its length and then their indexes. The values of the first make a `byRoles` group. Those
   * of the second make a `byYears` group, with the periods of the next two. Last come the parts of the two keys.
   */
  words: number[];
  /** The fields that an abridged record must have whole. */
  kept: Set<number>;
}

const DATES: readonly Role[] = ['date', 'validated'];
/** Either can name the other, and the project picks a row of the side table. */
const NAMES: readonly Role[] = ['project', 'url'];
/** Their values are long, and matter only to a collector that asks for them. */
const LONG: readonly Role[] = ['spec', 'source', 'sourceAfter', 'subject', 'paths', 'tests'];

/** Records are grouped by all that could make the role reader treat them differently, and by the roles in `asked`. */
export function planShape(
  names: string[],
  types: number[],
  bindings: Binding[],
  asked: Subscriptions['roles'],
): ShapePlan {
  /** A role that is its columns' values as they stand. */
  const isDirect = ({ from, match, readsTable }: Binding): boolean =>
    !match && !readsTable && from.every((name) => name !== '$file' && names.includes(name));
  /** Its columns' types alone tell whether it is filled. */
  const isEvident = (binding: Binding): boolean =>
    isDirect(binding) &&
    columnsOf(binding).every((index) => types[index] !== OTHER_TEXT && types[index] !== OTHER_LIST) &&
    // A list of languages may have only blank items.
    !(binding.role === 'language' && columnsOf(binding).some((index) => types[index] === TEXTS));
  const columnsOf = ({ from }: Binding): number[] =>
    from
      .map((name) => names.indexOf(names.includes(name) ? name : (name.split('.')[0] ?? '')))
      .filter((index) => index >= 0);
  const fieldsWhere = (test: (binding: Binding) => boolean): number[] => [
    ...new Set(bindings.filter(test).flatMap(columnsOf)),
  ];

  const isDate = ({ role }: Binding): boolean => DATES.includes(role);
  const isPlainDate = (binding: Binding): boolean => isDate(binding) && isDirect(binding) && binding.from.length === 1;
  const isByValue = (binding: Binding): boolean =>
    asked.years.has(binding.role) || (isDate(binding) && !isPlainDate(binding));
  const yearsNeedProject = bindings.some((binding) => isByValue(binding) && binding.readsTable);
  const byRoles = fieldsWhere(
    (binding) => asked.roles.has(binding.role) || NAMES.includes(binding.role) || !isEvident(binding),
  );
  const byYears = fieldsWhere((binding) => isByValue(binding) || (yearsNeedProject && NAMES.includes(binding.role)));
  const list = (fields: number[]): number[] => [fields.length, ...fields];
  const plainDate = (role: Role): number[] => list(fieldsWhere((each) => each.role === role && isPlainDate(each)));
  const key = (role: Role): number[] => {
    const binding = bindings.find((each) => each.role === role);
    return binding && !isDirect(binding) ? [HOST_READS] : list(binding ? columnsOf(binding) : []);
  };

  return {
    layout: JSON.stringify(
      bindings.map((binding) => [binding.role, binding.from, columnsOf(binding).map((at) => [names[at], types[at]])]),
    ),
    words: [list(byRoles), list(byYears), ...DATES.map(plainDate), key('id'), key('fingerprint')].flat(),
    kept: new Set([...byRoles, ...fieldsWhere(({ role }) => !LONG.includes(role))]),
  };
}
