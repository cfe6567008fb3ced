import type { Evidence } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Fields } from '../model/record.ts';
import { readText, type Source } from '../source/source.ts';
import { configSchema, type Settings } from './schema.ts';
import { parseYaml, type YamlFile } from './yaml-file.ts';

export const CONFIG_FILE = 'datasheet.yaml';

/** The settings with their defaults filled in, and the way back to the line that set each. */
export type Config = Settings &
  Pick<YamlFile<Settings>, 'placeOf'> & {
    /** The side table's rows by project key, once it has been read. */
    projectRows?: Map<string, Fields>;
    /** The field names of records in the corpus's JSON arrays and JSON Lines files, once they have been read. */
    recordFields?: string[][];
    /** What `audit` and `verify` have kept, once it has been read. */
    evidence?: Evidence;
    /** Citation key → the licence identified there, for the records that name none, once the texts have been read. */
    identified?: Map<string, string>;
    /** In a takedown, a record dated after the snapshot moves the snapshot, and is no error. */
    toleratesLateRecords?: boolean;
  };

export async function loadConfig(source: Source): Promise<Config> {
  const text = await readText(source, CONFIG_FILE);
  if (text === undefined && (await source.read('datasheet.yml'))) {
    throw new DatasheetError('bad-config', `The config must be named ${CONFIG_FILE}. Rename this file.`, {
      file: 'datasheet.yml',
    });
  }
  return parseConfig(text ?? '');
}

export function parseConfig(text: string): Config {
  const { value, placeOf } = parseYaml(CONFIG_FILE, text, configSchema);
  return { ...value, placeOf };
}
