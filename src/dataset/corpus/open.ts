import { lfsPointer } from '../git/lfs.ts';
import type { Source } from '../git/source.ts';
import { DatasheetError } from '../text/failure.ts';
import { COMPRESSIONS, type Compression, decompressed } from './compression.ts';
import { readJson } from './json/json.ts';
import type { JsonSettings } from './json/settings.ts';
import type { FileContents, Piece } from './piece.ts';

export interface OpenFile extends FileContents {
  compression?: Compression;
}

const KINDS = ['jsonl', 'ndjson', 'jsonlines', 'json', 'csv', 'tsv', 'tab', 'parquet'] as const;

/** Works out a file's format and compression from its name, in any letter case, such as data.CSV.gz. */
export function storageOf(file: string): { kind?: (typeof KINDS)[number]; compression?: Compression } {
  // In data.parquet.gzip, as pandas and Spark name it, the compression is inside the Parquet file, not round it.
  if (/\.(pq|parquet(\.(gzip|snappy|zstd))?)$/i.test(file)) return { kind: 'parquet' };
  const endings = file.toLowerCase().split('.');
  const compression = COMPRESSIONS.get(endings.at(-1) ?? '');
  return { kind: KINDS.find((kind) => kind === endings.at(compression ? -2 : -1)), compression };
}

/** Opens a corpus file for reading as pieces. Returns undefined if there is no such file. */
export async function openCorpusFile(
  source: Source,
  file: string,
  settings: JsonSettings,
): Promise<OpenFile | undefined> {
  const stored = await source.open(file);
  return stored && readStored(source, file, stored, settings);
}

/**
 * Like `openCorpusFile`, for a stream that is already open. `onChunk` gets the stored bytes, before any decompression.
 */
export async function readStored(
  source: Source,
  file: string,
  stored: AsyncIterable<Uint8Array>,
  settings: JsonSettings,
  onChunk?: (chunk: Uint8Array) => Promise<void>,
): Promise<OpenFile> {
  const { kind, compression } = storageOf(file);
  if (/\.(xlsx?|ods|zip|tar|tgz|bz2|xz|arrow|pkl|sqlite|db)(\.\w+)?$/i.test(file) && !kind) {
    throw new DatasheetError(
      'bad-input',
      'This format cannot be read. Save the records as JSON Lines, a JSON array, CSV, TSV or Parquet.',
      { file },
    );
  }

  const raw = checkedChunks(stored, file, onChunk);
  const chunks = compression ? decompressed(raw, compression, file) : raw;
  if (kind === 'parquet') {
    const { readParquet } = await import('./parquet/parquet.ts');
    return readParquet(chunks, file, compression ? undefined : source.pathOnDisk?.(file));
  }
  const isTable = kind === 'csv' || kind === 'tsv' || kind === 'tab';
  const reading = isTable
    ? (await import('./csv/csv.ts')).readCsv(chunks, file, kind === 'csv' ? ',' : '\t')
    : readJson(chunks, file, kind === 'json', settings);
  return { ...(await reading), compression };
}

/** Passes each chunk to `onChunk` on its way through, and throws if the file is a Git LFS pointer. */
async function* checkedChunks(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  onChunk?: (chunk: Uint8Array) => Promise<void>,
): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    if (lfsPointer(chunk)) {
      const remedy = 'Run `git lfs pull`; in GitHub Actions, check out with `lfs: true`.';
      throw new DatasheetError('lfs-pointer', `This is a Git LFS pointer, not the corpus. ${remedy}`, {
        file,
        line: 1,
      });
    }
    await onChunk?.(chunk);
    yield chunk;
  }
}

export async function* eachPiece(file: OpenFile | undefined): AsyncGenerator<Piece, undefined> {
  for await (const batch of file?.pieces ?? []) yield* batch;
}

/** Closes a file that was opened only for its format or layout. Starting the iteration and leaving it does that. */
export async function closeUnread(file: OpenFile | undefined): Promise<void> {
  for await (const _ of file?.pieces ?? []) break;
}
