import type { JsonRecords } from '../config/schema.ts';
import type { Fields } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import type { Position } from '../text/position.ts';
import type { Dialect } from './csv/header.ts';
import type { RowGroup } from './parquet/row-group.ts';

/**
 * A run of bytes in a corpus file: a record, a header, a blank line or the like. Each piece keeps its bytes, so that an
 * edit can write the other pieces back unchanged.
 */
export interface Piece {
  line: number;
  /** The record's number in the file. Set only where `line` is not enough to tell it from the record before. */
  item?: number;
  bytes: Uint8Array;
  /** The parsed record. Absent if the piece is not a record. */
  fields?: Fields;
  /**
   * Marks a piece that any file of these records must start or end with, such as a header row or an array's bracket.
   */
  frame?: 'head' | 'tail';
  /** Set if the piece is this many lines of JSON Lines that have not been parsed. Some may be records. */
  unparsedLines?: number;
}

export interface FileContents {
  /** The pieces, in one batch for each chunk read. Awaiting each record separately would double the time. */
  pieces: AsyncIterable<Piece[]>;
  /** The file as the scanner takes it. This shares a stream with `pieces`, so read only one of the two. */
  unparsed?: Unparsed;
  /** Absent for a file that cannot be written back. */
  format?: FileFormat;
  /**
   * The value of the `jsonRecords` setting that reads the file this way. Absent for an array, and for formats other
   * than JSON.
   */
  jsonRecords?: JsonRecords;
  /** Set only for a JSON file that is neither an array nor JSON Lines. */
  shape?: JsonShape;
}

export type Unparsed =
  | { kind: 'lines' | 'array'; chunks: AsyncIterable<Uint8Array> }
  | { kind: 'csv'; chunks: AsyncIterable<Uint8Array>; dialect: Dialect }
  | { kind: 'parquet'; groups: AsyncIterable<RowGroup> };

/** How a JSON object holds its records, for the exports that tell other programs how to read it. */
export interface JsonShape {
  kind: 'record' | 'list' | 'keyed' | 'columns' | 'other';
  /** The fields that lead to the list, or to the keyed records. */
  path: string[];
}

/** What a writer must know of a file's format to write its pieces back. */
export interface FileFormat {
  /** Returns the separator to write between two pieces, which may not have been neighbours before. */
  between(previous: Piece, next: Piece): string;
  /** Whether text in a piece's bytes may be written with JSON's escapes. */
  isJson: boolean;
  isArray?: boolean;
}

export const MERGE_CONFLICT_MESSAGE =
  'This is a merge conflict marker. Resolve the conflict, keeping the records of both sides.';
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
