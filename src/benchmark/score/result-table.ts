import type { Config } from '../../dataset/config/config.ts';
import type { Row } from '../../dataset/corpus/given-file.ts';
import { roleReader } from '../../dataset/corpus/roles.ts';
import type { Value } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { chosenOutcomeColumn, columnList, findOutcomeColumn, readOutcome } from './outcome-column.ts';

/** What a system did with one record. `isSolved` is undefined if the outcome is empty. */
export interface RecordResult {
  id: string;
  isSolved: boolean | undefined;
  /** Set if the answer could not be graded, through no fault of the system. */
  isSkipped?: boolean;
  position: Position;
}

export interface TableSettings {
  config: Config;
  /** The column in which the corpus has its ids. */
  idColumn: string | undefined;
  /** The value of `--outcome`. */
  outcome: string | undefined;
}

/** Reads a table of results. A table of ids alone lists the solved ones. */
export function readTable(rows: Row[], { config, idColumn, outcome }: TableSettings): RecordResult[] {
  // The table may name its ids as the corpus does, or by any usual name.
  const readers = [config.roles.id ?? idColumn, undefined].map((id) =>
    roleReader({ ...config, roles: { id, project: false }, projectRows: undefined }, undefined, ['id']),
  );
  const others = new Set<string>();
  const identified = rows.map(({ fields, position }) => {
    for (const withId of readers) {
      const { role, columns } = withId(fields, position);
      if (role.id === undefined) continue;
      for (const name of Object.keys(fields)) if (!columns.id?.includes(name)) others.add(name);
      return { id: role.id, fields, position };
    }
    const message = `This row has no id. Put it in a column named ${quoted(idColumn ?? 'id')}, under a header. The columns here are ${columnList(Object.keys(fields))}.`;
    throw new DatasheetError('bad-input', message, position);
  });
  if (!rows[0] || (others.size === 0 && outcome === undefined))
    return identified.map(({ id, position }) => ({ id, isSolved: true, position }));

  const valuesOf = (name: string): (Value | undefined)[] => rows.map(({ fields }) => fields[name]);
  const column =
    outcome === undefined
      ? findOutcomeColumn([...others], valuesOf, rows[0].position)
      : chosenOutcomeColumn(outcome, [...others], rows[0].position);
  return identified.map(({ id, fields, position }) => ({
    id,
    isSolved: readOutcome(fields[column.name], column, position),
    position,
  }));
}
