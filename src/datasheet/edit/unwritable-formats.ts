import { storageOf } from '../../dataset/corpus/open.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { listed, ranges } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';

/**
 * Returns an error that asks the user to edit these rows by hand, because the tool cannot write their file's format.
 * Returns undefined if there are no rows.
 */
export function editByHandError(rows: Position[], verb: string, nextCommand: string): DatasheetError | undefined {
  const files = [...groupBy(rows, ({ file }) => file)];
  const where = files.map(
    ([file, group]) =>
      `${group.length === 1 ? 'row' : 'rows'} ${ranges(group.map(({ line, item }) => item ?? line))} of ${file}`,
  );
  const formats = files.map(([file]) =>
    storageOf(file).kind === 'parquet' ? 'Parquet' : 'JSON with its records in columns or in several lists',
  );
  const message = `${listed(distinct(formats))} cannot be rewritten here. ${verb} ${where.join('; and ')} (the first row is 1), then run ${nextCommand}.`;
  return rows[0] && new DatasheetError('cannot-rewrite', message, rows[0]);
}

/** Returns an error that lists the records which the user must drop by hand, or undefined if there are none. */
export function dropByHandError(rows: (Position & { canRewrite: boolean })[]): DatasheetError | undefined {
  return editByHandError(
    rows.filter(({ canRewrite }) => !canRewrite),
    'Drop',
    '`datasheet build`',
  );
}
