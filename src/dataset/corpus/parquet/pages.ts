import { readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { ColumnMetaData } from 'hyparquet';
import { parquetHeader } from './hyparquet-internals.ts';

/** parquet-mr before 1.2.9 left the dictionary page's header out of a chunk's size. It has at most this many bytes. */
const MAX_UNCOUNTED_BYTES = 100;

/** Reads a range of a file, as far as the file goes. The next call overwrites the result. */
type RangeReader = (start: number, end: number) => Uint8Array;

/** Makes a reader with one buffer. A new buffer for each page would cost page faults and full garbage collections. */
export function rangeReader(descriptor: number, fileSize: number): RangeReader {
  let buffer = new Uint8Array();
  return (start, end) => {
    const length = start >= 0 ? Math.max(Math.min(end, fileSize) - start, 0) : 0;
    if (length > buffer.length) buffer = new Uint8Array(Math.ceil(1.25 * length));
    return buffer.subarray(0, length && readSync(descriptor, buffer, 0, length, start));
  };
}

/**
 * Throws if a page of a column chunk fails its checksum, which hyparquet does not test. Also corrects the chunk's size,
 * if its last page ends after the stated end. Returns where each page starts in the file, and where the last ends.
 */
export function checkPages(read: RangeReader, chunk: ColumnMetaData): number[] {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const size = Number(chunk.total_compressed_size);
  const bytes = read(start, start + size + MAX_UNCOUNTED_BYTES);
  const reader = { view: new DataView(bytes.buffer, 0, bytes.length), offset: 0 };
  const offsets = [start];
  let valuesLeft = Number(chunk.num_values);
  while (valuesLeft > 0 && reader.offset < size) {
    const header = parquetHeader(reader);
    const page = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
    if (page.length !== header.compressed_page_size) throw new Error('a page is cut short');
    if (header.crc !== undefined && crc32(page) !== header.crc >>> 0) throw new Error('a page fails its checksum');
    reader.offset += page.length;
    offsets.push(start + reader.offset);
    valuesLeft -= (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
  }
  if (reader.offset > size) chunk.total_compressed_size = BigInt(reader.offset);
  return offsets;
}
