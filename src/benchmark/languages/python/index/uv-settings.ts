import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { IndexError } from '../../download/index-error.ts';
import {
  type Env,
  isOn,
  readNamedFile,
  readOptionalFile,
  systemConfigFolders,
  userConfigFolder,
  variable,
  words,
} from '../../download/setting.ts';
import type { IndexSetting, ToolSettings } from './tool-settings.ts';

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

/** Reads uv's variables, and then the user's and the system's uv.toml. */
export function uvSettings(env: Env): ToolSettings {
  const files = configFiles(env).map(({ path, text }) => ({ ...parseConfig(path, text), path }));
  // uv merges the files first, so any `[[index]]` comes before any `[pip]` option, and that before any other option.
  const tables = files
    .flatMap(({ index, path }) =>
      index.map((table) => ({ ...table, ...indexIn(path, table.url), ignoredStatuses: table['ignore-error-codes'] })),
    )
    .filter(({ format }) => format !== 'flat');
  const options = [...files.map(({ pip, path }) => ({ ...pip, path })), ...files];
  const indexesIn = (...names: string[]): IndexSetting[] =>
    names
      .flatMap((name) => words(variable(env, name)))
      .map(({ value, source }) => {
        const [, name, url = value] = /^([\w.-]+)=(.*)$/.exec(value) ?? [];
        return tables.find((table) => table.name === value) ?? { value: url, source, name };
      });
  const defaults = [
    ...indexesIn('UV_DEFAULT_INDEX', 'UV_INDEX_URL'),
    ...tables.filter((table) => table.default),
    ...options.flatMap(({ path, 'index-url': url }) => (url ? indexIn(path, url) : [])),
  ];
  const extras = [
    ...indexesIn('UV_INDEX', 'UV_EXTRA_INDEX_URL'),
    // An explicit index serves only the packages that a project pins to it.
    ...tables.filter((table) => !table.default && !table.explicit),
    ...options.flatMap(({ path, 'extra-index-url': urls = [] }) => urls.map((url) => indexIn(path, url))),
  ];
  const noIndex = options.find((option) => option['no-index'] !== undefined);
  return {
    defaultIndex: defaults[0],
    // Of the indexes that share a name, uv uses the first.
    extraIndexes: extras.filter(({ name }, at) => !name || extras.findIndex((other) => other.name === name) === at),
    noIndexSource: noIndex?.['no-index'] ? noIndex.path : undefined,
    insecureHosts: [
      ...words(variable(env, 'UV_INSECURE_HOST')).map(({ value }) => value),
      ...files.flatMap((file) => file['allow-insecure-host']),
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

/** A local index is relative to the file that names it. */
function indexIn(path: string, url: string): IndexSetting {
  return { value: /^[\w+.-]+:/.test(url) ? url : resolve(dirname(path), url), source: path };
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
