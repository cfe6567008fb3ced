import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import type { Fields } from '../model/record.ts';

/** A stretch of a corpus file. A file's pieces, joined, are its bytes: that is what lets it be rewritten. */
export interface Piece {
  line: number;
  bytes: Uint8Array;
  /** Absent from what lies between records, such as a blank line. */
  fields?: Fields;
}

/** Bytes → pieces, a batch for each chunk read, since a promise for each record would double the time. */
export type Reader = (chunks: AsyncIterable<Uint8Array>, file: string) => AsyncIterable<Piece[]>;

export const MOST_RECORD_BYTES = 256 * 2 ** 20;
export const MOST_LEVELS = 256;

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
    `This record is nested past the limit of ${MOST_LEVELS} levels. Flatten it.`,
    position,
  );
}
