// The converter's entry point, in AssemblyScript. It rewrites other formats as JSON Lines, for the scanner, and hashes
// lines.
export { convertCsv } from './csv';
export { hashLines } from './hash-lines';
export { convertArray } from './json-array';
export { convertRows } from './parquet';
