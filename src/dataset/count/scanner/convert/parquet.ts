import type { RowGroup } from '../../../corpus/parquet/row-group.ts';
import { type Lines, NotConvertible } from '../block.ts';
import { Encoded, LineWriter, toJson } from './line-writer.ts';
import { ColumnWriter } from './parquet-column.ts';

/** Rewrites a Parquet file as lines, one for each row. */
export async function* parquetLines(groups: AsyncIterable<RowGroup>): AsyncIterable<Lines> {
  const output = new LineWriter();
  try {
    for await (const group of groups) {
      const columns = await Promise.all(group.fields.map((field) => ColumnWriter.open(group, field)));
      if (columns.length === 0) throw new NotConvertible();
      const partitions = new Encoded([toJson(group.partitions).slice(1, -1).replace(/^./, ',$&')]);
      for (let rows = group.options.rowEnd - group.options.rowStart; rows > 0; ) {
        rows -= fill(output, partitions, columns, rows);
        yield output.take();
      }
    }
  } catch (cause) {
    // hyparquet throws errors of any kind for a damaged file. The plain reader words them.
    throw new NotConvertible('', { cause });
  }
}

/** Writes up to `rows` rows, and returns how many it wrote before the output was full. */
function fill(output: LineWriter, partitions: Encoded, columns: ColumnWriter[], rows: number): number {
  let written = 0;
  for (; written < rows && !output.isFull; written++) {
    output.writeEncoded(partitions, 0);
    for (const column of columns) column.writeNext(output);
    output.endLine();
  }
  return written;
}
