import { parquetReadObjects, parquetSchema } from 'hyparquet';
import type { RowGroup } from '../../../corpus/parquet/row-group.ts';
import type { FieldReader } from '../../../corpus/parquet/values.ts';
import { type Lines, NotConvertible } from '../block.ts';
import { decodePages, valuePages } from './parquet-pages.ts';
import { type Column, RowWriter } from './row-writer.ts';
import { toJson } from './to-json.ts';

/** Rewrites a Parquet file as lines, one for each row. */
export async function* parquetLines(groups: AsyncIterable<RowGroup>): AsyncIterable<Lines> {
  const writer = new RowWriter();
  try {
    for await (const group of groups) {
      const columns = await Promise.all(group.fields.map((field) => openColumn(group, field)));
      if (!columns[0]) throw new NotConvertible();
      columns[0].name = toJson(group.partitions).slice(1, -1).replace(/^./, ',$&') + columns[0].name;
      yield* writer.lines(columns, group.options.rowEnd - group.options.rowStart);
    }
  } catch (cause) {
    // hyparquet throws errors of any kind for a damaged file. The plain reader words them.
    throw new NotConvertible('', { cause });
  } finally {
    writer.release();
  }
}

/** A flat column is decoded one page at a time. hyparquet must assemble a nested one whole. */
async function openColumn({ options, chunks }: RowGroup, field: FieldReader): Promise<Column> {
  const name = `,${JSON.stringify(field.name)}:`;
  const encode = (value: unknown): string => toJson(field.convert(value));
  const root = parquetSchema(options.metadata);
  const node = root.children.find(({ element }) => element.name === field.column);
  const chunk = chunks.find(({ metadata }) => metadata.path_in_schema[0] === field.column);
  if (!chunk || !node || node.children.length > 0 || node.element.repetition_type === 'REPEATED') {
    const rows = await parquetReadObjects({ ...options, columns: [field.column] });
    const values = rows.map((row) => row[field.column]);
    return { name, pages: valuePages(values, encode) };
  }
  const { type, codec, path_in_schema: pathInSchema } = chunk.metadata;
  const decoder = { ...options, type, codec, pathInSchema, element: node.element, schemaPath: [root, node] };
  return { name, pages: decodePages(chunk.pages(), decoder, encode) };
}
