// The constants shared by the WebAssembly converter and the JavaScript that runs it. Both TypeScript and AssemblyScript
// compile this file, so it holds only numbers.

// Why the converter stopped.
/** The input ends, perhaps inside a record. */
export const NEEDS_INPUT = 0;
export const OUTPUT_IS_FULL = 1;
/** The next record is damaged or rare in form, so that only the plain reader can tell what it means. */
export const IS_UNUSUAL = 2;

// What may come next in a JSON array.
export const EXPECTS_OPENING = 0;
export const EXPECTS_FIRST = 1;
export const EXPECTS_RECORD = 2;
export const EXPECTS_COMMA = 3;
export const EXPECTS_NOTHING = 4;

export const INPUT_BYTES = 8 << 20;
export const COLUMNS_BYTES = 1 << 20;
/** The output counts as full at this size, so that it nearly always fits a buffer of 1 MiB. */
export const FULL_BYTES = 896 << 10;
export const MAX_RECORDS = 1 << 14;
/** The input is followed by this many LFs, at which every search stops. */
export const PADDING = 64;

/** How many words describe a page of Parquet. `wasm/convert/parquet.ts` defines them. */
export const PAGE_WORDS = 8;

// The indexes of the words of `Progress`.
export const AT = 0;
export const INPUT_END = 1;
export const OUTPUT_END = 2;
export const RECORDS = 3;
export const LINE = 4;
export const EXPECTS = 5;
export const PROGRESS_WORDS = 8;

// The layout of the converter's memory, after the module's own data.

/** The address of the words of `Progress`, which `wasm/convert/progress.ts` defines. */
export const PROGRESS = 4096;
/** The addresses of each converted record's line in the file, and of its number if it shares that line. */
export const LINES = PROGRESS + 64;
export const ITEMS = LINES + 4 * MAX_RECORDS;
/** The address of the descriptions of a CSV file's columns. `wasm/convert/csv.ts` defines one. */
export const COLUMNS = ITEMS + 4 * MAX_RECORDS;
export const INPUT = COLUMNS + COLUMNS_BYTES;
export const OUTPUT = INPUT + INPUT_BYTES + PADDING;
/** An empty line has 12 bytes of output when it is hashed. Memory that is never written costs nothing. */
export const MEMORY_BYTES = OUTPUT + FULL_BYTES + 12 * INPUT_BYTES + 2 * COLUMNS_BYTES;
