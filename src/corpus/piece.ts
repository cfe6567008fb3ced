import type { JsonRecords } from '../config/schema.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import type { Fields } from '../model/record.ts';

/** A stretch of a corpus file. Keeping each piece's bytes is what lets an edit leave the others alone. */
export interface Piece {
  line: number;
  /** A record's number in the file, where its line does not tell it from the one before. */
  item?: number;
  bytes: Uint8Array;
  /** Only a record has these. */
  fields?: Fields;
  /** What any file of these records starts or ends with: a header row, an array's brackets. */
  frame?: 'head' | 'tail';
}

export interface FileContents {
  /** A batch for each chunk read, since a promise for each record would double the time. */
  pieces: AsyncIterable<Piece[]>;
  /** For JSON Lines, the bytes that the pieces are made from. Only one of the two can be read. */
  jsonLines?: AsyncIterable<Uint8Array>;
  /** Absent for a file that cannot be written back. */
  format?: Format;
  /** The value of `jsonRecords` that gives this reading. Absent for an array, and for other formats than JSON. */
  jsonRecords?: JsonRecords;
  /** Only for a JSON file that is neither an array nor JSON Lines. */
  shape?: JsonShape;
}

/** How a JSON object holds its records, for the exports that tell other programs how to read it. */
export interface JsonShape {
  kind: 'record' | 'list' | 'keyed' | 'columns' | 'other';
  /** The fields that lead to the list, or to the keyed records. */
  path: string[];
}

/** What it takes to write pieces back. */
export interface Format {
  /** What must be written between two pieces that were not neighbours before. */
  between(previous: Piece, next: Piece): string;
  /** Whether text in a piece's bytes may be written with JSON's escapes. */
  isJson: boolean;
  isArray?: boolean;
}

export const CONFLICT = 'This is a merge conflict marker. Resolve the conflict, keeping the records of both sides.';
export const MAX_RECORD_BYTES = 256 * 2 ** 20;
export const MAX_LEVELS = 256;

export function tooLarge(position: Position): DatasheetError {
  return new DatasheetError(
    'bad-input',
    'This record is over the limit of 256 MiB. Split it, or check that it ends where it should.',
    position,
  );
}

export function tooDeep(position: Position): DatasheetError {
  return new DatasheetError(
    'bad-input',
    `This record is nested past the limit of ${MAX_LEVELS} levels. Flatten it.`,
    position,
  );
}
