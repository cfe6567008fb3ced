import { FIELD_WORDS, FIELDS } from '../protocol';

/** One field of the line at hand. No object is made: this is a view of its row in the table at `FIELDS`. */
export class Field {
  /** Of the value. Its name lies between the end of the field before and this. */
  start: usize = 0;
  end: usize = 0;
  type: i32 = 0;
  signs: i32 = 0;
  /** With `FOR_ADDRESS`, the first and the last place where an address may be. */
  firstAt: usize = 0;
  lastAt: usize = 0;
  /** With `FOR_HEADER`, a place at or past the end of the string's head. */
  headEnd: usize = 0;
}

export function fieldAt(index: i32): Field {
  return changetype<Field>(FIELDS + index * FIELD_WORDS * 4);
}

/** A plan's list of fields is its length, and then their indexes. */
export function lengthOf(list: usize): i32 {
  return load<i32>(list);
}

export function fieldIn(list: usize, index: i32): Field {
  return fieldAt(load<i32>(list + 4 * index, 4));
}

export function nextList(list: usize): usize {
  return list + 4 + 4 * max(lengthOf(list), 0);
}
