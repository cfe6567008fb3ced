import { parse } from 'csv-parse/sync';
import { decompressed } from '../../../dataset/corpus/compression.ts';
import { type Dialect, findDialect, parserOptions } from '../../../dataset/corpus/csv/header.ts';
import { type OpenFile, storageOf } from '../../../dataset/corpus/open.ts';
import { peek } from '../../../dataset/corpus/read-ahead.ts';
import type { Source } from '../../../dataset/git/source.ts';
import { mapValues } from '../../../dataset/records/record.ts';
import type { Contents, FieldType } from '../../../dataset/storage/formats/file-contents.ts';
import { decodeLeniently } from '../../../dataset/text/decode.ts';
import { TypeCounts } from './type-counts.ts';
import { cellValue } from './value-kinds.ts';

/** The size of the sample from which the CSV reader detects the dialect. */
const SAMPLE_BYTES = 1 << 18;
/** `load_dataset` reads JSON in batches of 10 MiB, and CSV in batches of 10,000 rows. */
const [BATCH_BYTES, BATCH_ROWS] = [10 << 20, 10_000];
/** pyarrow's JSON reader, which `load_dataset` uses, fails on a longer record. */
const MAX_ARROW_RECORD_BYTES = 1_000_000;

/** Reads every record of a file, to find the types of its columns and whatever else could stop a loader. */
export async function readContents(source: Source, path: string, opened: OpenFile): Promise<Contents> {
  const { kind, compression } = storageOf(path);
  const stored = (await source.open(path)) ?? (async function* () {})();
  const { start, isWholeFile, chunks } = await peek(
    compression ? decompressed(stored, compression, path) : stored,
    ({ length }) => length >= SAMPLE_BYTES,
  );
  // Start the stream and stop it at once, so that it releases the file.
  for await (const _ of chunks) break;
  const isTable = kind === 'csv' || kind === 'tsv' || kind === 'tab';
  const sample = start.subarray(0, SAMPLE_BYTES);
  const dialect = isTable
    ? findDialect(sample, isWholeFile && sample.length === start.length, kind === 'csv' ? ',' : '\t', path)
    : undefined;

  const types = new TypeCounts();
  let size = 0;
  let hasLongRecord: true | undefined;
  let header: Uint8Array = new Uint8Array();
  let hasExtraRows: true | undefined;
  for await (const pieces of opened.pieces) {
    for (const { fields, frame, bytes } of pieces) {
      size += bytes.length;
      if (fields && bytes.length > MAX_ARROW_RECORD_BYTES) hasLongRecord = true;
      if (fields) types.add(isTable ? mapValues(fields, (cell) => cellValue(String(cell))) : fields);
      else if (frame === 'head') header = bytes;
      else if (isTable && decodeLeniently(bytes).trim() !== '') hasExtraRows = true;
    }
  }
  const found = types.finish();
  return {
    ...found,
    columns: dialect ? withHeaderNames(found.columns, header, dialect) : found.columns,
    isLarge: (isTable ? found.records > BATCH_ROWS : size > BATCH_BYTES) || undefined,
    hasLongRecord,
    hasBom: start.toString('utf8', 0, 3) === '\uFEFF' || undefined,
    table: dialect && {
      delimiter: dialect.delimiter,
      hasQuotes: dialect.hasQuotes,
      rowsAbove: dialect.rowsAbove,
      hasExtraRows,
    },
  };
}

/**
 * Renames a table's columns as pandas does, which both loaders use. It keeps the spaces round a name, and numbers a
 * column without a name from 0.
 */
function withHeaderNames(columns: FieldType[], header: Uint8Array, dialect: Dialect): FieldType[] {
  const [cells = []]: string[][] = parse(decodeLeniently(header), {
    ...parserOptions(dialect),
    ltrim: false,
    bom: true,
  });
  const names = new Map(
    cells.map((cell, index) => [cell.trim().normalize() || `column ${index + 1}`, cell || `Unnamed: ${index}`]),
  );
  return columns.map((column) => ({ ...column, name: names.get(column.name) ?? column.name }));
}
