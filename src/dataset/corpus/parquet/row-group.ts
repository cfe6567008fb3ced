import type { ColumnMetaData, FileMetaData, ParquetParsers, ParquetReadOptions } from 'hyparquet';
import type { Fields } from '../../records/record.ts';
import type { FieldReader } from './values.ts';

export interface ColumnChunk {
  metadata: ColumnMetaData;
  /** Reads the chunk's pages one at a time, each with its header. Reading any page of the file overwrites the last. */
  pages(): Iterable<Uint8Array>;
}

/** Some consecutive rows of a Parquet file, whose pages have passed their checksums. */
export interface RowGroup {
  /** The options with which hyparquet reads exactly these rows. */
  options: ParquetReadOptions & { metadata: FileMetaData; parsers: ParquetParsers; rowStart: number; rowEnd: number };
  chunks: ColumnChunk[];
  fields: FieldReader[];
  /** The fields that the file's folders give to every row. */
  partitions: Fields;
}
