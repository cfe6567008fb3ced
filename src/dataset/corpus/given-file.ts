import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Source } from '../git/source.ts';
import type { Fields } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import type { Position } from '../text/position.ts';
import { decompressed } from './compression.ts';
import type { JsonSettings } from './json/settings.ts';
import { eachPiece, readStored, storageOf } from './open.ts';

export interface Row {
  fields: Fields;
  position: Position;
}

/** A file that a command was given, such as a system's results. Unlike a corpus file's, its ending may say nothing. */
export interface GivenFile {
  /** The whole file, decompressed. */
  bytes: Buffer;
  /** Reads the file as a corpus file with this ending. */
  readRows(ending: string, settings: JsonSettings): Promise<Row[]>;
}

/** `contents` says what the file should hold, for the message if it does not exist. */
export async function openGivenFile(source: Source, file: string, contents: string): Promise<GivenFile> {
  const stored = await source.open(file);
  if (!stored) throw new DatasheetError('bad-usage', `There is no such file. Give the path of ${contents}.`, { file });
  const { kind, compression } = storageOf(file);
  const bytes = await buffer(compression ? decompressed(stored, compression, file) : stored);

  async function readRows(ending: string, settings: JsonSettings): Promise<Row[]> {
    const rows: Row[] = [];
    try {
      // The Parquet reader seeks in the file on disk, so it needs the real name.
      const opened = await (kind === 'parquet' && stored
        ? readStored(source, file, stored, settings)
        : readStored(source, `${file}.${ending}`, Readable.from([bytes]), settings));
      for await (const { fields, line, item } of eachPiece(opened))
        if (fields) rows.push({ fields, position: { file, line, item } });
    } catch (error) {
      throw error instanceof DatasheetError
        ? new DatasheetError(error.code, error.message, { file, line: error.line })
        : error;
    }
    return rows;
  }
  return { bytes, readRows };
}
