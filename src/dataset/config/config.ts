import { readText, type Source } from '../git/source.ts';
import type { Evidence } from '../records/evidence.ts';
import type { Fields } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import { configSchema, type Settings } from './schema.ts';
import { parseYaml, type YamlFile } from './yaml-file.ts';

export const CONFIG_FILE = 'datasheet.yaml';

/** Data from the dataset's other files that is needed to read records. Each property is absent until it is loaded. */
interface LoadedData {
  /** The side table's rows, by project key. */
  projectRows?: Map<string, Fields>;
  /** What `audit` and `verify` have stored. */
  evidence?: Evidence;
  /** The field names of the first record in each JSON array and JSON Lines file. See `readRecordFields`. */
  recordFields?: string[][];
  /** Overrides how a guessed column of links is read: every record must get a project from it, or none does. */
  links?: 'required' | 'ignored';
  /**
   * The licences that were identified from projects' texts, by citation key. Records that name no licence get these.
   */
  identified?: Map<string, string>;
}

export type DeepReadonly<Type> = { readonly [Key in keyof Type]: DeepReadonly<Type[Key]> };

/**
 * The settings with their defaults filled in, and `placeOf` to find a setting's line. To change a setting, make a copy.
 */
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

/** Whether the `corpus` setting maps split names to files, rather than only listing files. */
export function hasSplits(corpus: Config['corpus']): corpus is Exclude<Config['corpus'], string | readonly string[]> {
  return typeof corpus === 'object' && !Array.isArray(corpus);
}
