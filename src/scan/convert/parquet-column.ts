import { type ColumnMetaData, parquetReadObjects, parquetSchema } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import type { RowGroup } from '../../corpus/parquet-row-group.ts';
import type { FieldReader } from '../../corpus/parquet-values.ts';
import { NotConvertible } from '../block.ts';
import { Encoded, type LineWriter, toJson, viewOf } from './line-writer.ts';

type Decoder = Parameters<typeof readPage>[2];

/** Some consecutive values of a column. */
interface Page {
  rows: number;
  /** The values as hyparquet gives them; or, with a `dictionary`, their indexes in it. */
  values?: ArrayLike<unknown>;
  dictionary?: Encoded;
  /** In place of `values`, the bytes of a page of plain text: each string after its length. */
  text?: DataView;
  /** For `text`, 0 for each row that is null. Absent if the column cannot be null. */
  levels?: Uint8Array;
}

/** The pieces of `ColumnWriter`'s own JSON: the field's name, and the field as null. */
const [NAME, AS_NULL] = [0, 1];
/** The bytes of a byte-order mark, which the plain reader drops from the start of a string. */
const BOM = 0xbf_bb_ef;

/** Writes the values of one field of a row group, one row at a time. It decodes one page at a time. */
export class ColumnWriter {
  readonly #own: Encoded;
  readonly #field: FieldReader;
  readonly #pages: Iterator<Page, undefined>;
  #page: Page = { rows: 0 };
  #row = 0;
  #offset = 0;

  private constructor(field: FieldReader, pages: Iterator<Page, undefined>) {
    this.#own = new Encoded([prefixOf(field), memberOf(field, null)]);
    this.#field = field;
    this.#pages = pages;
  }

  static async open({ options, chunks }: RowGroup, field: FieldReader): Promise<ColumnWriter> {
    const root = parquetSchema(options.metadata);
    const schemaPath = [root, ...root.children.filter(({ element }) => element.name === field.column)];
    const chunk = chunks.find(({ path_in_schema: [name] }) => name === field.column);
    if (!chunk || !schemaPath[1] || !isFlatColumn(schemaPath)) {
      const rows = await parquetReadObjects({ ...options, columns: [field.column] });
      return new ColumnWriter(field, [{ rows: rows.length, values: rows.map((row) => row[field.column]) }].values());
    }
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const bytes = await options.file.slice(start, start + Number(chunk.total_compressed_size));
    const decoder = {
      ...options,
      ...(chunk as Pick<ColumnMetaData, 'type' | 'codec'>),
      pathInSchema: chunk.path_in_schema,
      element: schemaPath[1].element,
      schemaPath,
      parsers: { ...DEFAULT_PARSERS, ...options.parsers },
    };
    return new ColumnWriter(field, readPages(new DataView(bytes), decoder, field));
  }

  writeNext(output: LineWriter): void {
    while (this.#row === this.#page.rows) this.#turnPage();
    const { values, dictionary, text, levels } = this.#page;
    const row = this.#row++;
    const value = values?.[row];
    if (value === null || levels?.[row] === 0) output.writeEncoded(this.#own, AS_NULL);
    else if (dictionary) output.writeEncoded(dictionary, value as number);
    else if (!text) output.writeJson(memberOf(this.#field, value));
    else {
      const start = this.#offset + 4;
      const end = start + text.getUint32(this.#offset, true);
      const hasBom = end - start >= 3 && text.getUint32(start - 1, true) >>> 8 === BOM;
      output.writeEncoded(this.#own, NAME);
      output.writeText(text, hasBom ? start + 3 : start, end);
      this.#offset = end;
    }
  }

  #turnPage(): void {
    const { value: page } = this.#pages.next();
    if (!page) throw new NotConvertible();
    // Every page gets the same properties, for which V8 compiles faster code.
    const { rows, values, dictionary, text, levels } = page;
    this.#page = { rows, values, dictionary, text, levels };
    [this.#row, this.#offset] = [0, 0];
  }
}

function prefixOf({ name }: FieldReader): string {
  return `,${JSON.stringify(name)}:`;
}

function memberOf(field: FieldReader, value: unknown): string {
  return prefixOf(field) + toJson(value === null ? null : field.convert(value));
}

/** Decodes a flat column's pages. Most bytes are in pages of plain text, for whose strings no object is made. */
function* readPages(view: DataView, decoder: Decoder, field: FieldReader): Generator<Page, undefined> {
  const { type, converted_type, logical_type, repetition_type } = decoder.element;
  const isText = type === 'BYTE_ARRAY' && (converted_type ?? logical_type?.type)?.match(/^(UTF8|STRING)$/);
  const reader = { view, offset: 0 };
  let dictionary: Encoded | undefined;
  // hyparquet looks each index up in this, and so gives it back.
  let indexes: number[] | undefined;
  while (reader.offset < view.byteLength - 1) {
    const header = parquetHeader(reader);
    const { encoding, num_values: rows = 0 } = header.data_page_header ?? header.data_page_header_v2 ?? {};
    if (isText && header.type === 'DATA_PAGE' && encoding === 'PLAIN') {
      const stored = new Uint8Array(view.buffer, reader.offset, header.compressed_page_size);
      reader.offset += stored.length;
      const bytes = decompressPage(stored, header.uncompressed_page_size, decoder.codec, decoder.compressors);
      const page = { view: viewOf(bytes), offset: 0 };
      const levels = repetition_type === 'REQUIRED' ? undefined : new Uint8Array(rows);
      if (levels) readRleBitPackedHybrid(page, 1, levels);
      yield { rows, levels, text: viewOf(bytes.subarray(page.offset)) };
      continue;
    }
    const { data = [] } = readPage(reader, header, decoder, indexes, 0);
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = new Encoded(Array.from(convert(data, decoder) as unknown[], (value) => memberOf(field, value)));
      indexes = Array.from(data as unknown[], (_, index) => index);
    } else if (!encoding?.endsWith('_DICTIONARY')) yield { rows: data.length, values: data };
    else if (!dictionary || (data as unknown[]).includes(undefined)) throw new NotConvertible();
    else yield { rows: data.length, values: data, dictionary };
  }
}
