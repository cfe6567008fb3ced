/// <reference lib="es2024.string" />

import { type Fields, isFields, type Value } from '../../../dataset/records/record.ts';
import type { Contents, FieldType, Kind, ValueType } from '../../../dataset/storage/formats/file-contents.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { distinct, sortedBy } from '../../../dataset/text/order.ts';
import { kindOf } from './value-kinds.ts';

/** Nested objects with more names than this are a mapping, whose names are data, so their fields are not listed. */
const MAX_NESTED_FIELDS = 200;
/** pandas takes a number for a Unix timestamp only if it is more than the seconds in a year. */
const LARGEST_SMALL_NUMBER = 365 * 86_400;

/** Counts the values that are found at one place in the records. */
class ValueCounts {
  readonly kinds = new Set<Kind>();
  values = 0;
  objects = 0;
  hasSmallNumber = false;
  item?: ValueCounts;
  /** Undefined once the names have proved too many. */
  fields?: Map<string, ValueCounts> = new Map();
}

/** Finds the type of each column, at every depth. The result does not depend on the order of the records. */
export class TypeCounts {
  readonly #root = new ValueCounts();
  #loneSurrogateIn: Contents['loneSurrogateIn'];

  add(record: Fields): void {
    this.#add(this.#root, record);
  }

  finish(): Pick<Contents, 'records' | 'columns' | 'hasUnnamedColumn' | 'loneSurrogateIn'> {
    const all = fieldTypes(this.#root);
    const columns = all.filter(({ name }) => isPrintable(name));
    return {
      records: this.#root.values,
      columns,
      hasUnnamedColumn: columns.length < all.length || undefined,
      loneSurrogateIn: this.#loneSurrogateIn,
    };
  }

  #add(place: ValueCounts, value: Value): void {
    const kind = kindOf(value);
    place.values++;
    place.kinds.add(kind);
    if ((typeof value === 'number' || kind === 'digits') && Number(value) <= LARGEST_SMALL_NUMBER)
      place.hasSmallNumber = true;
    if (typeof value === 'string' && !value.isWellFormed()) this.#loneSurrogateIn = 'text';
    else if (Array.isArray(value)) {
      place.item ??= new ValueCounts();
      for (const item of value) this.#add(place.item, item);
    } else if (isFields(value)) this.#addFields(place, value);
  }

  #addFields(place: ValueCounts, object: Fields): void {
    place.objects++;
    for (const name of Object.keys(object)) {
      let field = place.fields?.get(name);
      if (!field) {
        field = new ValueCounts();
        place.fields?.set(name, field);
        if (!name.isWellFormed()) this.#loneSurrogateIn ??= 'name';
      }
      this.#add(field, object[name] ?? null);
    }
    if (place !== this.#root && (place.fields?.size ?? 0) > MAX_NESTED_FIELDS) place.fields = undefined;
  }
}

function valueType(place: ValueCounts): ValueType {
  const isListed = place.objects > 0 && place.fields !== undefined && [...place.fields.keys()].every(isPrintable);
  return {
    kinds: distinct(place.kinds) as Kind[],
    hasSmallNumber: place.hasSmallNumber || undefined,
    item: place.item && valueType(place.item),
    fields: isListed ? fieldTypes(place) : undefined,
  };
}

function fieldTypes({ fields, objects }: ValueCounts): FieldType[] {
  return sortedBy(fields ?? [], ([name]) => name).map(([name, field]) => ({
    name,
    isOptional: field.values < objects || undefined,
    ...valueType(field),
  }));
}

function isPrintable(name: string): boolean {
  return name.isWellFormed() && maskAddresses(name) === name;
}
