/** How many cases a property test of the scanner tries. CI sets SCANNER_RUNS=60, and 20000 makes a long search. */
export const SCANNER_RUNS = Number(process.env.SCANNER_RUNS ?? 20);
