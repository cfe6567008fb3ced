import {
  convert,
  decompressPage,
  parquetHeader,
  readPage,
  readRleBitPackedHybrid,
} from '../../../corpus/parquet/hyparquet-internals.ts';
import { NotConvertible } from '../block.ts';

type Header = ReturnType<typeof parquetHeader>;
type Decoder = Parameters<typeof readPage>[2];
/** Writes one of hyparquet's values as JSON. */
type Encode = (value: unknown) => string;

/** Values as JSON, one after another. */
export interface Dictionary {
  entries: Uint8Array;
  /** Where each entry starts, and where the last ends. */
  offsets: Int32Array;
}

/** Some consecutive values of a column. */
export interface ParquetPage {
  rows: number;
  /** 0 for each row that is null. Absent if `values` has every row. */
  levels?: Uint8Array;
  /** The indexes of the values in `dictionary`. Without one, the bytes of plain text: each string after its length. */
  values: Int32Array | Uint8Array;
  dictionary?: Dictionary;
}

/** How many values are encoded at a time, where each may be long. */
const ENCODED_ROWS = 256;
const IN_ORDER = Int32Array.from({ length: ENCODED_ROWS }, (_, index) => index);

/** Decodes a flat column's pages. Most hold plain text or indexes into a dictionary, and no object is made of those. */
export function* decodePages(
  stored: Iterable<Uint8Array>,
  decoder: Decoder,
  encode: Encode,
): Generator<ParquetPage, undefined> {
  const { type, converted_type, logical_type } = decoder.element;
  const isText = type === 'BYTE_ARRAY' && /^(UTF8|STRING)$/.test(converted_type ?? logical_type?.type ?? '');
  let dictionary: Dictionary | undefined;
  for (const bytes of stored) {
    const reader = { view: viewOf(bytes), offset: 0 };
    const header = parquetHeader(reader);
    const { encoding } = header.data_page_header ?? header.data_page_header_v2 ?? {};
    if (isText && encoding === 'PLAIN') yield unpack(bytes.subarray(reader.offset), header, decoder);
    else if (encoding?.endsWith('_DICTIONARY')) {
      if (!dictionary || type === 'BOOLEAN') throw new NotConvertible();
      const page = unpack(bytes.subarray(reader.offset), header, decoder);
      yield { ...page, values: indexesIn(page), dictionary };
    } else {
      // The values may be views of the page, and are still needed after other columns have been read.
      const copy = { ...reader, view: viewOf(bytes.slice()) };
      const data = (readPage(copy, header, decoder, undefined, 0).data ?? []) as unknown[];
      if (header.type === 'DICTIONARY_PAGE') dictionary = dictionaryOf(convert(data, decoder) as unknown[], encode);
      else yield* valuePages(data, encode);
    }
  }
}

/** Makes pages of values that hyparquet has decoded. */
export function* valuePages(values: unknown[], encode: Encode): Generator<ParquetPage, undefined> {
  for (let start = 0; start < values.length; start += ENCODED_ROWS) {
    const some = values.slice(start, start + ENCODED_ROWS);
    yield { rows: some.length, values: IN_ORDER, dictionary: dictionaryOf(some, encode) };
  }
}

function dictionaryOf(values: unknown[], encode: Encode): Dictionary {
  const pieces = Array.from(values, encode);
  const text = pieces.join('');
  const entries = Buffer.from(text);
  const isAscii = entries.length === text.length;
  const offsets = new Int32Array(pieces.length + 1);
  let end = 0;
  for (const [index, piece] of pieces.entries()) {
    end += isAscii ? piece.length : Buffer.byteLength(piece);
    offsets[index + 1] = end;
  }
  return { entries, offsets };
}

/** Version 1 of a data page compresses its levels with its values, after their length. Version 2 keeps them apart. */
function unpack(body: Uint8Array, header: Header, { element, codec, compressors }: Decoder): ParquetPage {
  const { data_page_header: v1, data_page_header_v2: v2, uncompressed_page_size: size } = header;
  const rows = (v1 ?? v2)?.num_values ?? 0;
  const levels = element.repetition_type === 'REQUIRED' ? undefined : new Uint8Array(rows);
  if (!v2) {
    const bytes = decompressPage(body, size, codec, compressors);
    const reader = { view: viewOf(bytes), offset: 0 };
    if (levels) readRleBitPackedHybrid(reader, 1, levels);
    return { rows, levels, values: bytes.subarray(reader.offset) };
  }
  const { repetition_levels_byte_length: offset, definition_levels_byte_length: length } = v2;
  if (levels) readRleBitPackedHybrid({ view: viewOf(body), offset }, 1, levels, length);
  const [values, valuesSize] = [body.subarray(offset + length), size - offset - length];
  const isCompressed = v2.is_compressed !== false && valuesSize > 0;
  return { rows, levels, values: isCompressed ? decompressPage(values, valuesSize, codec, compressors) : values };
}

/** Unpacks the index of each row that is not null. A first byte says how many bits an index has. */
function indexesIn({ rows, levels, values }: ParquetPage): Int32Array {
  const indexes = new Int32Array(levels?.includes(0) ? levels.filter(Boolean).length : rows);
  const view = viewOf(values);
  const bits = indexes.length > 0 ? view.getUint8(0) : 0;
  if (bits > 0) readRleBitPackedHybrid({ view, offset: 1 }, bits, indexes, view.byteLength - 1);
  return indexes;
}

function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}
