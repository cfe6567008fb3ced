import type { Config } from '../config/config.ts';
import { SIDE_TABLE_NAMES } from '../config/usual-names.ts';
import type { Source } from '../git/source.ts';
import { projectAt, projectKey } from '../records/project.ts';
import type { Entry, Fields } from '../records/record.ts';
import { normalizedName } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import { didYouMean, quoted } from '../text/phrases.ts';
import type { Position } from '../text/position.ts';
import { eachPiece, openCorpusFile } from './open.ts';

/** Reads the side table's rows, by project key. Returns undefined if the config names no side table. */
export async function readProjectTable(source: Source, config: Config): Promise<Config['projectRows']> {
  if (!config.projects) return undefined;
  const rows = new Map<string, Fields>();
  for await (const { fields, position } of eachProjectRow(source, config)) {
    const name = rowProject(fields, config.projects.key, position);
    if (rows.has(projectKey(name)))
      throw new DatasheetError('bad-input', `${quoted(name)} has a row already. Delete one of the two.`, position);
    rows.set(projectKey(name), fields);
  }
  return rows;
}

export async function* eachProjectRow(
  source: Source,
  config: Config,
): AsyncIterable<{ fields: Fields; position: Position }> {
  if (!config.projects) return;
  const file = config.projects.from;
  const opened = await openCorpusFile(source, file, config);
  if (!opened)
    throw new DatasheetError(
      'bad-config',
      `There is no ${file} in ${source.name}. Add it, or correct \`projects.from\`.`,
      config.placeOf('projects', 'from'),
    );
  for await (const { fields, line, item } of eachPiece(opened))
    if (fields) yield { fields, position: { file, line, item } };
}

/** Gives a row of the side table the `project` and `url` roles that a record of its project would get from it. */
export function rowEntry(fields: Fields, { projects, roles }: Config, position: Position): Entry {
  const configured = typeof roles.url === 'string' ? /^project\.(.+)/.exec(roles.url)?.[1] : undefined;
  const url = cell(fields, configured ? [configured] : (SIDE_TABLE_NAMES.url ?? [])) || undefined;
  return { fields, columns: {}, role: { project: rowProject(fields, projects?.key ?? '', position), url } };
}

/** Returns the text of the first column that has one of these names, or undefined if the row has no such column. */
function cell(row: Fields, names: readonly string[]): string | undefined {
  const column = Object.keys(row).find((key) => names.some((name) => normalizedName(name) === normalizedName(key)));
  return column && String(row[column] ?? '').trim();
}

/** Returns the project that a row of the side table is about, which its column `key` names. Throws if that is empty. */
function rowProject(row: Fields, key: string, position: Position): string {
  const name = cell(row, [key]);
  if (name) return projectAt(name) ?? name;
  const remedy = name === '' ? ' Fill it in.' : didYouMean(key, Object.keys(row)) || ' Correct that key.';
  throw new DatasheetError(
    'bad-input',
    `This row has no ${quoted(key)}, which \`projects.key\` says is the project's name.${remedy}`,
    position,
  );
}
