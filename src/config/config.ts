import type { Evidence } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Fields } from '../model/record.ts';
import { readText, type Source } from '../source/source.ts';
import { configSchema, type Settings } from './schema.ts';
import { parseYaml, type YamlFile } from './yaml-file.ts';

export const CONFIG_FILE = 'datasheet.yaml';

/** What has been read from the dataset's other files, for the code that reads records. Each is absent until then. */
interface LoadedData {
  /** The side table's rows, by project key. */
  projectRows?: Map<string, Fields>;
  /** What `audit` and `verify` have stored. */
  evidence?: Evidence;
  /** The field names of records in the corpus's JSON arrays and JSON Lines files, once they have been read. */
  recordFields?: string[][];
  /** Citation key → the licence that was identified there, for the records that name none. */
  identified?: Map<string, string>;
}

export type DeepReadonly<Type> = { readonly [Key in keyof Type]: DeepReadonly<Type[Key]> };

/** The settings with their defaults, and the line that set each. To change one, make a copy. */
export type Config = DeepReadonly<Settings> & Readonly<LoadedData & Pick<YamlFile<Settings>, 'placeOf'>>;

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

/** Whether `corpus` gives splits, and not just files. */
export function hasSplits(corpus: Config['corpus']): corpus is Exclude<Config['corpus'], string | readonly string[]> {
  return typeof corpus === 'object' && !Array.isArray(corpus);
}
