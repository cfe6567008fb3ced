import { canRewrite } from '../corpus/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy } from '../model/order.ts';
import { ranges } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';

/** Names the rows that an edit could not change, since the tool does not write their format. */
export function cannotRewrite(rows: Position[], verb: string, next: string): DatasheetError | undefined {
  const files = [...groupBy(rows, ({ file }) => file)];
  const where = files.map(
    ([file, group]) => `${group.length === 1 ? 'row' : 'rows'} ${ranges(group.map(({ line }) => line))} of ${file}`,
  );
  const message = `Parquet cannot be rewritten here. ${verb} ${where.join('; and ')} (the first row is 1), then run ${next}.`;
  return rows[0] && new DatasheetError('cannot-rewrite', message, rows[0]);
}

/** Those of some leaving records that the user must drop. */
export function leftToDrop(rows: Position[]): DatasheetError | undefined {
  return cannotRewrite(
    rows.filter(({ file }) => !canRewrite(file)),
    'Drop',
    '`datasheet build`',
  );
}
