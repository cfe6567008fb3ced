// The constants shared by the WebAssembly scanner and its host, the JavaScript that runs it. Both TypeScript and
// AssemblyScript compile this file, so it holds only numbers.

// The types of JSON value. They are finer than JSON's own, so that the type can tell whether a field counts as empty.
export const NULL = 0;
export const BOOLEAN = 1;
export const NUMBER = 2;
export const EMPTY_TEXT = 3;
/** A string that is certainly not empty: it has a character that trimming cannot remove, and is not R's `NA`. */
export const TEXT = 4;
/** A string that may count as empty, such as one of only spaces. The host must read it to know. */
export const OTHER_TEXT = 5;
export const EMPTY_LIST = 6;
/** A list of only strings, of which at least one is a `TEXT`. */
export const TEXT_LIST = 7;
export const OTHER_LIST = 8;
export const EMPTY_OBJECT = 9;
export const OBJECT = 10;

// Bit flags for the reasons to pass a single record to the host.
/** A collector needs every record whole. */
export const FOR_WHOLE = 1;
/** The record may hold an email address, a licence header or a doctest. */
export const FOR_ADDRESS = 2;
export const FOR_HEADER = 4;
export const FOR_DOCTEST = 8;
/** The scanner could not copy the record's id or fingerprint. */
export const FOR_KEYS = 16;
/** A field that has held only dates may not hold one. */
export const FOR_DATES = 32;
/** A collector needs parts of every record of this shape. */
export const FOR_PARTS = 64;
/** The roles of the record's group pass a collector's test. */
export const FOR_MATCH = 128;
/** A collector would group the records of this shape by some values, but those are too long or too varied. */
export const FOR_VALUES = 256;

/** Among a field's flags: it has a \u escape or an escaped slash, which `JSON.stringify` may write otherwise. */
export const HAS_RARE_ESCAPE = 512;
/** Among a shape's flags: its records are grouped `BY_VALUES`. */
export const GROUPS_VALUES = 1024;

// The scanner counts similar records as one group. Besides grouping them by shape (field names and types), it groups
// them by the values of their roles, by the years of their dates, and by the values that custom figures read.
export const BY_ROLES = 0;
export const BY_YEARS = 1;
export const BY_VALUES = 2;

/** A record whose values have more bytes than this is not grouped `BY_VALUES`, since long values seldom repeat. */
export const MAX_VALUE_BYTES = 256;
/** With this many groups `BY_VALUES`, grouping would save little, and would crowd out the other groups. */
export const MAX_VALUE_GROUPS = 1 << 13;

/** A shape's plan has this in place of a list's length when only the host can read the id or the fingerprint. */
export const HOST_READS = -1;

// Input that exceeds one of these three limits goes to `JSON.parse` instead of the scanner.
export const INPUT_BYTES = 4 << 20;
export const MAX_FIELDS = 1024;
export const MAX_DEPTH = 64;

// When the scanner reaches one of these three limits, it passes its groups or keys to the host and reuses their memory.
export const MAX_GROUPS = 1 << 16;
export const ARENA_BYTES = 8 << 20;
export const BATCH_ROWS = 1 << 14;

// The rest of this file lays out the scanner's memory, after the module's own data.

/** A SIMD load or store may reach up to this many bytes past the end of its data. */
const PADDING = 64;

/** The address of four 32-bit words about the current line: its number, start, end and count of fields. */
export const LINE = 4096;
/** The address of a table with one row for each field of the current line. `wasm/fields.ts` defines a row. */
export const FIELDS = LINE + 16;
export const FIELD_WORDS = 7;
/** The address of the hash table whose slots point to the groups. A group's first word is its count of records. */
export const SLOTS = FIELDS + MAX_FIELDS * FIELD_WORDS * 4;
export const SLOT_COUNT = 2 * MAX_GROUPS;
/**
 * The address of the key batch that is being filled. Its line numbers come first, then a column of ids and a column of
 * fingerprints. Each column holds the keys' sizes and then their bytes.
 */
export const BATCH_LINES = SLOTS + SLOT_COUNT * 4;
export const BATCH_COLUMNS = BATCH_LINES + BATCH_ROWS * 4;
export const COLUMN_BYTES = BATCH_ROWS * 256 + PADDING;
export const INPUT = BATCH_COLUMNS + 2 * COLUMN_BYTES;
/** The address of the area for groups and shape plans. One line can add up to three times its own length to it. */
export const ARENA = INPUT + INPUT_BYTES + PADDING;
/** The address at which a line is written out to be hashed. A number such as 1e20 grows most, to over five times its length. */
export const CANONICAL = ARENA + ARENA_BYTES + 4 * INPUT_BYTES;
export const MEMORY_BYTES = CANONICAL + 6 * INPUT_BYTES;
