// What the WebAssembly scanner and its host agree on. Both compilers read this file, so it holds only numbers.

/** A value's type, told finely enough to say whether it fills a field or a role. */
export const NULL = 0;
export const BOOLEAN = 1;
export const NUMBER = 2;
export const EMPTY_TEXT = 3;
/** It has a character that no tidying removes, and is not R's NA. */
export const TEXT = 4;
export const OTHER_TEXT = 5;
export const EMPTY_LIST = 6;
/** Strings only, one of them a `TEXT`. */
export const TEXTS = 7;
export const OTHER_LIST = 8;
export const EMPTY_OBJECT = 9;
export const OBJECT = 10;

/** Why the host may want to see a record by itself, as bits. */
export const FOR_WHOLE = 1;
export const FOR_ADDRESS = 2;
export const FOR_HEADER = 4;
export const FOR_KEYS = 8;

/** What the records of a group share, apart from a shape. */
export const BY_ROLES = 0;
export const BY_YEARS = 1;

/** In a plan, in place of the length of a key's list of fields: the host must read this key. */
export const HOST_READS = -1;

/** A line past one of these limits goes to `JSON.parse`. */
export const INPUT_BYTES = 4 << 20;
export const MAX_FIELDS = 1024;
export const MAX_DEPTH = 64;

/** At one of these, the host takes what has been gathered, and the scanner starts afresh. */
export const MAX_GROUPS = 1 << 16;
export const ARENA_BYTES = 8 << 20;
export const RUN_ROWS = 1 << 14;

// The memory, by address, after the module's own data. A vector may reach up to PADDING past the data that it reads or writes.
const PADDING = 64;

/** The line at hand: its number, its start, its end and its count of fields. */
export const LINE = 4096;
/** A row for each of its fields, as `wasm/fields.ts` lays it out. */
export const FIELDS = LINE + 16;
export const FIELD_WORDS = 7;
/** A hash table of the groups' addresses. A group's first word is its count of records. */
export const SLOTS = FIELDS + MAX_FIELDS * FIELD_WORDS * 4;
export const SLOT_COUNT = 2 * MAX_GROUPS;
/** The open run: its lines, then a column each for ids and fingerprints, which is the sizes and then the bytes. */
export const RUN_LINES = SLOTS + SLOT_COUNT * 4;
export const RUN_COLUMNS = RUN_LINES + RUN_ROWS * 4;
export const COLUMN_BYTES = RUN_ROWS * 256 + PADDING;
export const INPUT = RUN_COLUMNS + 2 * COLUMN_BYTES;
/** The groups and the plans. One line can add three times its length. */
export const ARENA = INPUT + INPUT_BYTES + PADDING;
export const MEMORY_BYTES = ARENA + ARENA_BYTES + 4 * INPUT_BYTES;
