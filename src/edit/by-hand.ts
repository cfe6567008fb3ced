import { storageOf } from '../corpus/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { listed, ranges } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';

/** Names the rows that an edit could not change, since the tool does not write their format. */
export function cannotRewrite(rows: Position[], verb: string, next: string): DatasheetError | undefined {
  const files = [...groupBy(rows, ({ file }) => file)];
  const where = files.map(
    ([file, group]) =>
      `${group.length === 1 ? 'row' : 'rows'} ${ranges(group.map(({ line, item }) => item ?? line))} of ${file}`,
  );
  const formats = files.map(([file]) =>
    storageOf(file).kind === 'parquet' ? 'Parquet' : 'JSON with its records in columns or in several lists',
  );
  const message = `${listed(distinct(formats))} cannot be rewritten here. ${verb} ${where.join('; and ')} (the first row is 1), then run ${next}.`;
  return rows[0] && new DatasheetError('cannot-rewrite', message, rows[0]);
}

/** Those of some leaving records that the user must drop. */
export function leftToDrop(rows: (Position & { canRewrite: boolean })[]): DatasheetError | undefined {
  return cannotRewrite(
    rows.filter(({ canRewrite }) => !canRewrite),
    'Drop',
    '`datasheet build`',
  );
}
