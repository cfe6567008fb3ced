import { DatasheetError } from '../model/failure.ts';
import { lfsPointer } from '../source/lfs.ts';
import type { Source } from '../source/source.ts';
import { COMPRESSIONS, type Compression, expanded } from './compression.ts';
import { readJson } from './json.ts';
import type { JsonSettings } from './json-settings.ts';
import type { FileContents, Piece } from './piece.ts';

export interface OpenFile extends FileContents {
  compression?: Compression;
}

const KINDS = ['jsonl', 'ndjson', 'jsonlines', 'json', 'csv', 'tsv', 'tab', 'parquet'] as const;

/** How a file is stored, by its name in any letter case: data.CSV.gz. */
export function storageOf(file: string): { kind?: (typeof KINDS)[number]; compression?: Compression } {
  // What pandas and Spark call data.parquet.gzip is compressed inside.
  if (/\.(pq|parquet(\.(gzip|snappy|zstd))?)$/i.test(file)) return { kind: 'parquet' };
  const endings = file.toLowerCase().split('.');
  const compression = COMPRESSIONS.get(endings.at(-1) ?? '');
  return { kind: KINDS.find((kind) => kind === endings.at(compression ? -2 : -1)), compression };
}

/** A corpus file as pieces, or nothing if there is no such file. */
export async function openCorpusFile(
  source: Source,
  file: string,
  settings: JsonSettings,
): Promise<OpenFile | undefined> {
  const stored = await source.open(file);
  return stored && readStored(source, file, stored, settings);
}

/** The same for a file that is open already. `watch` sees the bytes as they are stored. */
export async function readStored(
  source: Source,
  file: string,
  stored: AsyncIterable<Uint8Array>,
  settings: JsonSettings,
  watch?: (chunk: Uint8Array) => Promise<void>,
): Promise<OpenFile> {
  const { kind, compression } = storageOf(file);
  if (/\.(xlsx?|ods|zip|tar|tgz|bz2|xz|arrow|pkl|sqlite|db)(\.\w+)?$/i.test(file) && !kind) {
    throw new DatasheetError(
      'bad-input',
      'This format cannot be read. Save the records as JSON Lines, a JSON array, CSV, TSV or Parquet.',
      { file },
    );
  }

  const raw = watched(stored, file, watch);
  const chunks = compression ? expanded(raw, compression, file) : raw;
  if (kind === 'parquet') {
    const { readParquet } = await import('./parquet.ts');
    return { pieces: readParquet(chunks, file, compression ? undefined : source.pathOnDisk?.(file)) };
  }
  const isTable = kind === 'csv' || kind === 'tsv' || kind === 'tab';
  const reading = isTable
    ? (await import('./csv.ts')).readCsv(chunks, file, kind === 'csv' ? ',' : '\t')
    : readJson(chunks, file, kind === 'json', settings);
  return { ...(await reading), compression };
}

async function* watched(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  watch?: (chunk: Uint8Array) => Promise<void>,
): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    if (lfsPointer(chunk)) {
      const remedy = 'Run `git lfs pull`; in GitHub Actions, check out with `lfs: true`.';
      throw new DatasheetError('lfs-pointer', `This is a Git LFS pointer, not the corpus. ${remedy}`, {
        file,
        line: 1,
      });
    }
    await watch?.(chunk);
    yield chunk;
  }
}

export async function* eachPiece(file: OpenFile | undefined): AsyncGenerator<Piece, undefined> {
  for await (const batch of file?.pieces ?? []) yield* batch;
}
