import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { IndexError } from './index-error.ts';
import {
  type Env,
  type IndexSetting,
  isOn,
  readNamedFile,
  readOptionalFile,
  type Setting,
  systemConfigFolders,
  type ToolSettings,
  userConfigFolder,
  variable,
  words,
} from './setting.ts';

const indexOptions = z.object({
  'index-url': z.string().optional(),
  'extra-index-url': z.array(z.string()).optional(),
  'no-index': z.boolean().optional(),
});
const indexTable = z.object({
  url: z.string(),
  name: z.string().optional(),
  default: z.boolean().optional(),
  explicit: z.boolean().optional(),
  format: z.string().optional(),
  'ignore-error-codes': z.array(z.number()).optional(),
});
const configSchema = indexOptions.extend({
  index: z.array(indexTable).default([]),
  'allow-insecure-host': z.array(z.string()).default([]),
  pip: indexOptions.optional(),
});

interface FileSettings extends ToolSettings {
  /** Every `[[index]]` table, since a variable can select one by its name. */
  tables: IndexSetting[];
  /** Whether the file has `no-index`, be it true or false. */
  setsNoIndex: boolean;
}

/** Reads uv's variables, and then the user's and the system's uv.toml. */
export function uvSettings(env: Env): ToolSettings {
  const files = configFiles(env).map(({ path, text }) => fileSettings(path, text));
  const tables = files.flatMap((file) => file.tables);
  const indexOf = ({ value, source }: Setting): IndexSetting => {
    const [, name, url = value] = /^([\w.-]+)=(.*)$/.exec(value) ?? [];
    return tables.find((table) => table.name === value) ?? { value: url, source, name };
  };
  const defaultIndex = variable(env, 'UV_DEFAULT_INDEX', 'UV_INDEX_URL');
  const extraIndexes = ['UV_INDEX', 'UV_EXTRA_INDEX_URL'].flatMap((name) => words(variable(env, name)));
  return {
    defaultIndex: defaultIndex ? indexOf(defaultIndex) : files.find((file) => file.defaultIndex)?.defaultIndex,
    extraIndexes: [...extraIndexes.map(indexOf), ...files.flatMap((file) => file.extraIndexes)],
    noIndexSource: files.find((file) => file.setsNoIndex)?.noIndexSource,
    insecureHosts: [
      ...words(variable(env, 'UV_INSECURE_HOST')).map(({ value }) => value),
      ...files.flatMap((file) => file.insecureHosts),
    ],
    clientCertificate: variable(env, 'SSL_CLIENT_CERT'),
    timeout: variable(env, 'UV_HTTP_TIMEOUT'),
  };
}

/** The file that takes precedence comes first. */
function configFiles(env: Env): { path: string; text: string }[] {
  const named = variable(env, 'UV_CONFIG_FILE');
  if (named) return [{ path: named.value, text: readNamedFile(named, env) }];
  if (isOn(variable(env, 'UV_NO_CONFIG'))) return [];
  const fileIn = (folder: string): string => join(folder, 'uv', 'uv.toml');
  const system = [...systemConfigFolders(env), '/etc'].map(fileIn).filter(existsSync).slice(0, 1);
  return [fileIn(userConfigFolder(env)), ...system].map((path) => ({ path, text: readOptionalFile(path) ?? '' }));
}

function fileSettings(path: string, text: string): FileSettings {
  const config = parseConfig(path, text);
  const options = { ...config, ...config.pip };
  const at = (url: string): IndexSetting => ({
    value: /^[\w+.-]+:/.test(url) ? url : resolve(dirname(path), url),
    source: path,
  });
  const tables = config.index
    .filter(({ format }) => format !== 'flat')
    .map((table) => ({ ...table, ...at(table.url), ignoredStatuses: table['ignore-error-codes'] }));
  const indexUrl = options['index-url'];
  return {
    tables,
    defaultIndex: tables.find((table) => table.default) ?? (indexUrl ? at(indexUrl) : undefined),
    // An explicit index serves only the packages that a project pins to it.
    extraIndexes: [
      ...tables.filter((table) => !table.default && !table.explicit),
      ...(options['extra-index-url'] ?? []).map(at),
    ],
    setsNoIndex: options['no-index'] !== undefined,
    noIndexSource: options['no-index'] ? path : undefined,
    insecureHosts: config['allow-insecure-host'],
  };
}

function parseConfig(path: string, text: string): z.infer<typeof configSchema> {
  try {
    return configSchema.parse(parse(text));
  } catch (error) {
    // The parser's own message quotes the file, which can hold a password.
    if (error instanceof TomlError) throw new IndexError(`${path} is not valid TOML. Correct line ${error.line}.`);
    if (!(error instanceof z.ZodError)) throw error;
    const problems = error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; ');
    throw new IndexError(`${path} has a setting that uv does not accept (${problems}). Correct it.`);
  }
}
