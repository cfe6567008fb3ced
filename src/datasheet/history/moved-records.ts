import { distinct, groupBy } from '../../dataset/text/order.ts';
import type { RecordVersion } from './record-versions.ts';

/**
 * Finds which records of `gone` are among `arrivals`, the records that the sets have gained. It maps each to its
 * arrival, and uses an arrival only once. The two are not compared whole, because a set may add a column (such as the
 * reason for the move) or use another file format. They match by id, or else by all the fields of the old record.
 */
export function matchMoves(gone: RecordVersion[], arrivals: RecordVersion[]): Map<RecordVersion, RecordVersion> {
  const moves = new Map<RecordVersion, RecordVersion>();
  const unused = new Set(arrivals);
  const match = (records: RecordVersion[], keyOf: (version: RecordVersion) => string): void => {
    const byKey = groupBy(unused, keyOf);
    for (const record of records) {
      const arrival = byKey.get(keyOf(record))?.pop();
      if (!arrival) continue;
      moves.set(record, arrival);
      unused.delete(arrival);
    }
  };
  match(
    gone.filter(({ id }) => id !== undefined),
    ({ id }) => JSON.stringify([id]),
  );

  // The arrivals are indexed once for each list of field names. The longest lists go first, since a record with fewer
  // fields could take the only arrival that one with more matches.
  const rest = gone.filter((record) => !moves.has(record)).sort((a, b) => b.fields.size - a.fields.size);
  for (const records of groupBy(rest, ({ fields }) => JSON.stringify(distinct(fields.keys()))).values()) {
    const names = [...records[0].fields.keys()];
    match(records, ({ project, fields }) => [project, ...names.map((name) => fields.get(name))].join());
  }
  return moves;
}
