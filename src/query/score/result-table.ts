import type { Config } from '../../config/config.ts';
import { roleReader } from '../../corpus/roles.ts';
import { DatasheetError } from '../../model/failure.ts';
import { listed, quoted } from '../../model/phrases.ts';
import type { Position } from '../../model/position.ts';
import { type Fields, normalizedName, type Value } from '../../model/record.ts';

/** What a system did with one record. `isSolved` is undefined if the outcome is empty. */
export interface Result {
  id: string;
  isSolved: boolean | undefined;
  position: Position;
}

/** The names of an outcome's column. A name of an earlier kind wins, since `status` may be only that of the run. */
const OUTCOME_NAMES = [
  /^(is|was)?(resolved|solved|fixed|correct)$/,
  /^(is)?(pass|passed|pass@1|success|successful|outcome)$/,
  /^(result|verdict|status|score|reward)$/,
];
// Spreadsheets save true and false in their user's language.
const SOLVED =
  /^(1([.,]0+)?|true|t|yes|y|pass(ed)?|(re)?solved|resolvedfull|fixed|correct|success(ful)?|ok|wahr|vrai|verdadero|vero|✓|✔|✅)$/;
const UNSOLVED =
  /^(0([.,]0+)?|false|f|no|n|fail(ed|ure)?|(un|not)(re)?solved|resolved(no|partial)|(un|not)fixed|incorrect|wrong|error|timeout|timedout|emptypatch|falsch|faux|falso|✗|✘|❌)$/;
const EMPTY = /^(|null|none|na|n\/a|nan)$/;

/** A name that says the opposite of "solved". */
const NEGATIVE_NAME = /fail|error|timeout|timedout|skip|wrong|incorrect|crash|^(is)?(un|not)/;

/** Reads a table of results. `idColumn` is where the corpus has its ids. */
export function readTable(
  rows: { fields: Fields; position: Position }[],
  config: Config,
  idColumn: string | undefined,
): Result[] {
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
  const column = rows[0] && others.size > 0 ? outcomeColumn([...others], rows[0].position) : undefined;
  return identified.map(({ id, fields, position }) => ({
    id,
    // A table of ids alone lists the solved ones.
    isSolved: column === undefined || readOutcome(fields[column], column, position),
    position,
  }));
}

function outcomeColumn(names: string[], position: Position): string {
  const byKind = OUTCOME_NAMES.map((pattern) => names.filter((name) => pattern.test(normalizedName(name))));
  const only = names.filter((name) => names.length === 1 && !NEGATIVE_NAME.test(normalizedName(name)));
  const [column, ...rivals] = byKind.find((found) => found.length > 0) ?? only;
  if (column !== undefined && rivals.length === 0) return column;
  const problem = column
    ? `${listed([column, ...rivals].map(quoted))} could each be the outcome. Keep one`
    : `None of ${columnList(names)} is known as an outcome. Add a column "resolved", with true for a solved record`;
  throw new DatasheetError('bad-input', `${problem}.`, position);
}

/** Reads an outcome. `name` is its column or its key, for the error. */
export function readOutcome(value: Value | undefined, name: string, position: Position): boolean | undefined {
  const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  const word = /^-\d/.test(text) ? text : normalizedName(text);
  if (EMPTY.test(word)) return undefined;
  if (SOLVED.test(word) || UNSOLVED.test(word)) return SOLVED.test(word);
  const message = `${quoted(name)} is ${quoted(text)}, which does not say whether the record was solved. Write true or false.`;
  throw new DatasheetError('bad-input', message, position);
}

function columnList(names: string[]): string {
  return listed(names.map(quoted), { limit: 8 });
}
