import { crc32 } from 'node:zlib';
import type { AsyncBuffer, ColumnMetaData } from 'hyparquet';
import { parquetHeader } from './hyparquet-internals.ts';

/** parquet-mr before 1.2.9 left the dictionary page's header out of a chunk's size. It has at most this many bytes. */
const MAX_UNCOUNTED_BYTES = 100;

/**
 * Throws if a page of a column chunk fails its checksum, which hyparquet does not test. Also corrects the chunk's size,
 * if its last page ends after the stated end. Returns where each page starts in the file, and where the last ends.
 */
export async function checkPages(file: AsyncBuffer, chunk: ColumnMetaData): Promise<number[]> {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const size = Number(chunk.total_compressed_size);
  const buffer = await file.slice(start, Math.min(start + size + MAX_UNCOUNTED_BYTES, file.byteLength));
  const reader = { view: new DataView(buffer), offset: 0 };
  const offsets = [start];
  let valuesLeft = Number(chunk.num_values);
  while (valuesLeft > 0 && reader.offset < size) {
    const header = parquetHeader(reader);
    const page = new Uint8Array(buffer, reader.offset, header.compressed_page_size);
    if (header.crc !== undefined && crc32(page) !== header.crc >>> 0) throw new Error('a page fails its checksum');
    reader.offset += page.length;
    offsets.push(start + reader.offset);
    valuesLeft -= (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
  }
  if (reader.offset > size) chunk.total_compressed_size = BigInt(reader.offset);
  return offsets;
}
