import { FIELD_WORDS, FIELDS } from '../protocol';

/** One field of the current line. No object is allocated: this is a view of a row in the table at `FIELDS`. */
export class Field {
  /** The address where the value starts. The field's name lies between the previous field's `end` and here. */
  start: usize = 0;
  end: usize = 0;
  type: i32 = 0;
  /** The patterns that the value may match, as the flags `FOR_ADDRESS` and `FOR_HEADER`; and `HAS_RARE_ESCAPE`. */
  patterns: i32 = 0;
  /** The first and the last @ that may belong to an email address. Valid only if `FOR_ADDRESS` is set. */
  firstAtSign: usize = 0;
  lastAtSign: usize = 0;
  /** Where the search for a licence header ended in the string. Valid only if `FOR_HEADER` is set. */
  headEnd: usize = 0;
}

export function fieldAt(index: i32): Field {
  return changetype<Field>(FIELDS + index * FIELD_WORDS * 4);
}

/** Returns the length of a list of fields in a shape's plan. A list is its length, followed by the fields' indexes. */
export function lengthOf(list: usize): i32 {
  return load<i32>(list);
}

export function fieldIn(list: usize, index: i32): Field {
  return fieldAt(load<i32>(list + 4 * index, 4));
}

export function nextList(list: usize): usize {
  return list + 4 + 4 * max(lengthOf(list), 0);
}
