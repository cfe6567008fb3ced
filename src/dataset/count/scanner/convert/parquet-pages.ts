import {
  convert,
  decompressPage,
  parquetHeader,
  readPage,
  readRleBitPackedHybrid,
} from '../../../corpus/parquet/hyparquet-internals.ts';
import { NotConvertible } from '../block.ts';
import { Encoded, viewOf } from './line-writer.ts';

type Header = ReturnType<typeof parquetHeader>;
type Decoder = Parameters<typeof readPage>[2];

/** Some consecutive values of a column. */
export interface ParquetPage {
  rows: number;
  /** The values as hyparquet gives them; or, with a `dictionary`, their indexes in it. */
  values?: ArrayLike<unknown>;
  dictionary?: Encoded;
  /** In place of `values`, the bytes of a page of plain text: each string after its length. */
  text?: DataView;
  /** For `text`, 0 for each row that is null. Absent if the column cannot be null. */
  levels?: Uint8Array;
}

/**
 * Decodes a flat column's pages. Most bytes are in pages of plain text, for whose strings no object is made. `encode`
 * writes a value of the column's dictionary as JSON.
 */
export function* decodePages(
  stored: Iterable<ArrayBuffer>,
  decoder: Decoder,
  encode: (value: unknown) => string,
): Generator<ParquetPage, undefined> {
  const { type, converted_type, logical_type } = decoder.element;
  const isText = type === 'BYTE_ARRAY' && /^(UTF8|STRING)$/.test(converted_type ?? logical_type?.type ?? '');
  let dictionary: Encoded | undefined;
  // hyparquet looks each index up in this, and so gives it back.
  let indexes: number[] | undefined;
  for (const bytes of stored) {
    const reader = { view: new DataView(bytes), offset: 0 };
    const header = parquetHeader(reader);
    const { encoding } = header.data_page_header ?? header.data_page_header_v2 ?? {};
    if (isText && encoding === 'PLAIN') {
      yield textPage(new Uint8Array(bytes, reader.offset), header, decoder);
      continue;
    }
    const data = (readPage(reader, header, decoder, indexes, 0).data ?? []) as unknown[];
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = new Encoded(Array.from(convert(data, decoder) as unknown[], encode));
      indexes = Array.from(data, (_, index) => index);
    } else if (!encoding?.endsWith('_DICTIONARY')) yield { rows: data.length, values: data };
    else if (!dictionary || data.includes(undefined)) throw new NotConvertible();
    else yield { rows: data.length, values: data, dictionary };
  }
}

/** Version 1 of a data page compresses its levels with its values, after their length. Version 2 keeps them apart. */
function textPage(body: Uint8Array, header: Header, { element, codec, compressors }: Decoder): ParquetPage {
  const { data_page_header: v1, data_page_header_v2: v2, uncompressed_page_size: size } = header;
  const rows = (v1 ?? v2)?.num_values ?? 0;
  const levels = element.repetition_type === 'REQUIRED' ? undefined : new Uint8Array(rows);
  if (!v2) {
    const bytes = decompressPage(body, size, codec, compressors);
    const reader = { view: viewOf(bytes), offset: 0 };
    if (levels) readRleBitPackedHybrid(reader, 1, levels);
    return { rows, levels, text: viewOf(bytes.subarray(reader.offset)) };
  }
  const { repetition_levels_byte_length: offset, definition_levels_byte_length: length } = v2;
  if (levels) readRleBitPackedHybrid({ view: viewOf(body), offset }, 1, levels, length);
  const [values, valuesSize] = [body.subarray(offset + length), size - offset - length];
  const isCompressed = v2.is_compressed !== false && valuesSize > 0;
  return { rows, levels, text: viewOf(isCompressed ? decompressPage(values, valuesSize, codec, compressors) : values) };
}
