import { parquetReadObjects, parquetSchema } from 'hyparquet';
import type { RowGroup } from '../../../corpus/parquet/row-group.ts';
import type { FieldReader } from '../../../corpus/parquet/values.ts';
import { NotConvertible } from '../block.ts';
import { Encoded, type LineWriter, toJson } from './line-writer.ts';
import { decodePages, type ParquetPage } from './parquet-pages.ts';

/** The pieces of `ColumnWriter`'s own JSON: the field's name, and the field as null. */
const [NAME, AS_NULL] = [0, 1];
/** The bytes of a byte-order mark, which the plain reader drops from the start of a string. */
const BOM = 0xbf_bb_ef;

/** Writes the values of one field of a row group, one row at a time. It decodes one page at a time. */
export class ColumnWriter {
  readonly #own: Encoded;
  readonly #encode: (value: unknown) => string;
  readonly #pages: Iterator<ParquetPage, undefined>;
  #page: ParquetPage = { rows: 0 };
  #row = 0;
  #offset = 0;

  private constructor(
    { name, convert }: FieldReader,
    readPages: (encode: (value: unknown) => string) => Iterator<ParquetPage, undefined>,
  ) {
    const prefix = `,${JSON.stringify(name)}:`;
    this.#own = new Encoded([prefix, `${prefix}null`]);
    this.#encode = (value) => prefix + toJson(convert(value));
    this.#pages = readPages(this.#encode);
  }

  static async open({ options, chunks }: RowGroup, field: FieldReader): Promise<ColumnWriter> {
    const root = parquetSchema(options.metadata);
    const node = root.children.find(({ element }) => element.name === field.column);
    const chunk = chunks.find(({ metadata }) => metadata.path_in_schema[0] === field.column);
    if (!chunk || !node || node.children.length > 0 || node.element.repetition_type === 'REPEATED') {
      const rows = await parquetReadObjects({ ...options, columns: [field.column] });
      const page = { rows: rows.length, values: rows.map((row) => row[field.column]) };
      return new ColumnWriter(field, () => [page].values());
    }
    const { type, codec, path_in_schema: pathInSchema } = chunk.metadata;
    const decoder = { ...options, type, codec, pathInSchema, element: node.element, schemaPath: [root, node] };
    return new ColumnWriter(field, (encode) => decodePages(chunk.pages(), decoder, encode));
  }

  writeNext(output: LineWriter): void {
    while (this.#row === this.#page.rows) this.#turnPage();
    const { values, dictionary, text, levels } = this.#page;
    const row = this.#row++;
    const value = values?.[row];
    if (value === null || levels?.[row] === 0) output.writeEncoded(this.#own, AS_NULL);
    else if (dictionary) output.writeEncoded(dictionary, value as number);
    else if (!text) output.writeJson(this.#encode(value));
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
