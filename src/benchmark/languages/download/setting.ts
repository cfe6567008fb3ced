import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasCode, messageOf } from '../../../dataset/text/failure.ts';
import { IndexError } from './index-error.ts';

export type Env = Record<string, string | undefined>;

/** A value, and the variable or file that gives it. Messages name the source, since a value can hold a password. */
export interface Setting {
  value: string;
  source: string;
}

/** Reads the first of these variables that is set and not empty. */
export function variable(env: Env, ...names: string[]): Setting | undefined {
  return names.map((source) => ({ value: env[source]?.trim() ?? '', source })).find(({ value }) => value);
}

export function words(setting: Setting | undefined): Setting[] {
  return setting?.value.match(/\S+/g)?.map((value) => ({ value, source: setting.source })) ?? [];
}

export function isOn(setting: Setting | undefined): boolean {
  return /^(1|y|yes|t|true|on)$/i.test(setting?.value ?? '');
}

export function homeFolder(env: Env): string {
  return env.HOME || homedir();
}

export function userConfigFolder(env: Env): string {
  return env.XDG_CONFIG_HOME || join(homeFolder(env), '.config');
}

export function systemConfigFolders(env: Env): string[] {
  return (env.XDG_CONFIG_DIRS || '/etc/xdg').split(':').filter(Boolean);
}

export function expandHome(path: string, env: Env): string {
  return path.startsWith('~/') ? join(homeFolder(env), path.slice(2)) : path;
}

/** Reads a file that need not exist. */
export function readOptionalFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES')) return undefined;
    throw error;
  }
}

/** Reads the file that a setting names. */
export function readNamedFile({ value, source }: Setting, env: Env): string {
  try {
    return readFileSync(expandHome(value, env), 'utf8');
  } catch (error) {
    throw new IndexError(`${source} names a file that cannot be read (${messageOf(error)}). Correct or remove it.`);
  }
}
