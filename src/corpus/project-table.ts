import type { Config } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { didYouMean, quoted } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { projectAt, projectKey } from '../model/project.ts';
import type { Fields } from '../model/record.ts';
import { normalizedName } from '../model/record.ts';
import type { Source } from '../source/source.ts';
import { eachPiece, openCorpusFile } from './open.ts';

/** Reads the side table's rows, by project key. Returns undefined if the config names no side table. */
export async function readProjectTable(source: Source, config: Config): Promise<Config['projectRows']> {
  if (!config.projects) return undefined;
  const file = config.projects.from;
  const opened = await openCorpusFile(source, file, config);
  if (!opened)
    throw new DatasheetError(
      'bad-config',
      `There is no ${file} in ${source.name}. Add it, or correct \`projects.from\`.`,
      config.placeOf('projects', 'from'),
    );

  const rows = new Map<string, Fields>();
  for await (const { fields, line } of eachPiece(opened)) {
    if (!fields) continue;
    const name = rowProject(fields, config.projects.key, { file, line });
    if (rows.has(projectKey(name)))
      throw new DatasheetError('bad-input', `${quoted(name)} has a row already. Delete one of the two.`, {
        file,
        line,
      });
    rows.set(projectKey(name), fields);
  }
  return rows;
}

/** Returns the project that a row of the side table is about, which its column `key` names. Throws if that is empty. */
export function rowProject(row: Fields, key: string, position: Position): string {
  const column = Object.keys(row).find((name) => normalizedName(name) === normalizedName(key));
  const name = String((column && row[column]) ?? '').trim();
  if (name !== '') return projectAt(name) ?? name;
  const remedy = column ? ' Fill it in.' : didYouMean(key, Object.keys(row)) || ' Correct that key.';
  throw new DatasheetError(
    'bad-input',
    `This row has no ${quoted(key)}, which \`projects.key\` says is the project's name.${remedy}`,
    position,
  );
}
