import type { Config } from '../../dataset/config/config.ts';
import type { Row } from '../../dataset/corpus/given-file.ts';
import { roleReader } from '../../dataset/corpus/roles.ts';
import { normalizedName, type Value } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { type ListKind, listKindOf, readList } from './list-column.ts';
import {
  chosenOutcomeColumn,
  columnList,
  findOutcomeColumn,
  type OutcomeColumn,
  readOutcome,
  uncertainOutcome,
} from './outcome-column.ts';

/** What a system did with one record. `isSolved` is undefined if the outcome is empty. */
export interface RecordResult {
  id: string;
  isSolved: boolean | undefined;
  /** Set if the answer could not be graded, through no fault of the system. */
  isSkipped?: boolean;
  /** The paths or projects that the system listed. `listQuestions` scores them, which sets `isSolved` and these figures. */
  items?: string[];
  precision?: number;
  recall?: number;
  position: Position;
}

export interface TableSettings {
  config: Config;
  /** The column in which the corpus has its ids. */
  idColumn: string | undefined;
  /** The value of `--outcome`. */
  outcome: string | undefined;
}

/** Reads a table of results, and says what they list if they are not outcomes. A table of ids alone has the solved ones. */
export function readTable(
  rows: Row[],
  { config, idColumn, outcome }: TableSettings,
): { results: RecordResult[]; lists?: ListKind } {
  // The table may name its ids as the corpus does, by any usual name, or as tickets.
  const ticket = Object.keys(rows[0]?.fields ?? {}).filter((name) => normalizedName(name) === 'ticket');
  const readers = [config.roles.id ?? idColumn, undefined, ...ticket].map((id) =>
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
    return { results: identified.map(({ id, position }) => ({ id, isSolved: true, position })) };

  const valuesOf = (name: string): (Value | undefined)[] => rows.map(({ fields }) => fields[name]);
  const column =
    outcome === undefined
      ? (findOutcomeColumn([...others], valuesOf) ?? onlyListColumn([...others], rows[0].position))
      : chosenOutcomeColumn(outcome, [...others], rows[0].position);
  const lists = column.solvedValue === undefined ? listKindOf(column.name) : undefined;
  const results = identified.map(({ id, fields: { [column.name]: cell }, position }) =>
    lists
      ? { id, isSolved: undefined, items: readList(cell, lists, position), position }
      : { id, isSolved: readOutcome(cell, column, position), position },
  );
  return { results, lists };
}

function onlyListColumn(names: string[], position: Position): OutcomeColumn {
  const [name, other] = names.filter(listKindOf);
  if (name === undefined) throw uncertainOutcome(names, position);
  if (other === undefined) return { name };
  const message = `This file lists both ${quoted(name)} and ${quoted(other)}. Choose one, as in \`--outcome ${name}\`.`;
  throw new DatasheetError('bad-input', message, position);
}
