import { buffer } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { decompressed } from '../../../dataset/corpus/compression.ts';
import { readCsv } from '../../../dataset/corpus/csv/csv.ts';
import { findDialect, parserOptions } from '../../../dataset/corpus/csv/header.ts';
import { storageOf } from '../../../dataset/corpus/open.ts';
import type { FileContents } from '../../../dataset/corpus/piece.ts';
import { decode } from '../../../dataset/text/decode.ts';

const SAMPLE_BYTES = 1 << 18;

/**
 * Reads an export in CSV or TSV. Jira repeats a column for each label, comment or sprint, which the corpus reader
 * refuses, so the repeats are first given names of their own.
 */
export async function readTicketTable(stored: AsyncIterable<Uint8Array>, file: string): Promise<FileContents> {
  const { kind, compression } = storageOf(file);
  const delimiter = kind === 'csv' ? ',' : '\t';
  const bytes = await buffer(compression ? decompressed(stored, compression, file) : stored);
  async function* chunks(): AsyncIterable<Uint8Array> {
    yield withDistinctColumns(Buffer.from(decode(bytes, { file })), delimiter, file);
  }
  return readCsv(chunks(), file, delimiter);
}

function withDistinctColumns(table: Buffer, defaultDelimiter: string, file: string): Buffer {
  const dialect = findDialect(table.subarray(0, SAMPLE_BYTES), table.length <= SAMPLE_BYTES, defaultDelimiter, file);
  const rowEnds = [0];
  const rows: string[][] = parse(table, {
    ...parserOptions(dialect),
    skip_records_with_error: true,
    to: dialect.rowsAbove + 1,
    on_record(cells: string[], { bytes }) {
      rowEnds.push(bytes);
      return cells;
    },
  });
  const names = (rows[dialect.rowsAbove] ?? []).map((cell) => cell.trim());
  const renamed = names.map((name, column) => (name && names.indexOf(name) < column ? `${name} ${column + 1}` : name));
  if (renamed.every((name, column) => name === names[column])) return table;
  const cells = dialect.hasQuotes ? renamed.map((name) => `"${name.replaceAll('"', '""')}"`) : renamed;
  const header = Buffer.from(`${cells.join(dialect.delimiter)}\n`);
  return Buffer.concat([table.subarray(0, rowEnds.at(-2)), header, table.subarray(rowEnds.at(-1))]);
}
