// Lets a custom figure count the items of a list in each record, which its `each` names, instead of the records.
import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { asCondition, compileRecordExpression, type ExpressionPlace, pathsReadBy, withinKey } from './expressions.ts';
import { asList } from './values.ts';

/** A record, and those of its items that the figure at hand counts. `items` is absent if the figure counts records. */
export interface ItemEntry extends Entry {
  items?: unknown[];
}

/** Stands for the record itself, so that a figure that counts records can treat each as a list of one item. */
const WHOLE_RECORD = [undefined];

export function itemsIn(entry: ItemEntry): unknown[] {
  return entry.items ?? WHOLE_RECORD;
}

/** Returns a record with the given items. The scanner's entries have getters, which a spread would leave out. */
export function withItems(entry: Entry, items: unknown[]): ItemEntry {
  const { fields, role, columns, isIdentified, split, project } = entry;
  return {
    fields,
    role,
    columns,
    isIdentified,
    split,
    project,
    items,
    get digest() {
      return entry.digest;
    },
  };
}

/** Returns the place of a figure's expressions other than `each`. They see `item` if it or an outer figure has `each`. */
export function innerPlace<Place extends ExpressionPlace>(place: Place, { each }: CustomEntry): Place {
  return each === undefined ? place : { ...place, hasItem: true };
}

/** Compiles a figure's `each` and `where`. The result gives all of a record's items, and those that pass `where`. */
export function compileSelection(
  place: ExpressionPlace,
  figure: CustomEntry,
): (entry: ItemEntry, position: Position) => { all: unknown[]; kept: unknown[] } {
  const listOf = figure.each === undefined ? itemsIn : compileEach(withinKey(place, 'each'), figure.each);
  const passes =
    figure.where === undefined
      ? undefined
      : compileRecordExpression(withinKey(innerPlace(place, figure), 'where'), figure.where, asCondition);
  return (entry, position) => {
    const all = listOf(entry, position);
    return { all, kept: passes ? all.filter((item) => passes(entry, position, item)) : all };
  };
}

/** Inside a row that counts items, `each` gives a list for each of those items. */
function compileEach(site: ExpressionPlace, source: string): (entry: ItemEntry, position: Position) => unknown[] {
  const read = compileRecordExpression(site, source, asList);
  if (site.hasItem && !pathsReadBy(site, source).some(([name]) => name === 'item'))
    throw new DatasheetError(
      'bad-config',
      `\`${site.path.join('.')}\` is in a row that counts items. Leave it out to count those, or name a list in \`item\`.`,
      site.config.placeOf(...site.path),
    );
  return (entry, position) => itemsIn(entry).flatMap((item) => read(entry, position, item));
}
