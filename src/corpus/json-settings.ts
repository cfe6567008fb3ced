import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../config/config.ts';
import type { JsonRecords } from '../config/schema.ts';

/** The settings that decide where the records are in a `.json` file that is one object. */
export type JsonSettings = Partial<Pick<Config, 'jsonRecords' | 'roles' | 'recordFields'>>;

/** What `jsonRecords` says about one file. An entry for the file's own path comes before any glob. */
export function jsonRecordsFor(file: string, { jsonRecords }: JsonSettings): JsonRecords | undefined {
  if (typeof jsonRecords !== 'object' || Array.isArray(jsonRecords)) return jsonRecords as JsonRecords | undefined;
  const byFile = jsonRecords as Record<string, JsonRecords>;
  if (Object.hasOwn(byFile, file)) return byFile[file];
  return Object.entries(byFile).find(([glob]) => picomatch.isMatch(file, posix.normalize(glob)))?.[1];
}

/** The path to a field as `jsonRecords` spells it. The prefix tells a field from a keyword of the same name. */
export function fieldSetting(path: string[]): string {
  return path.join('.').replace(/^(one|byId|byColumn)$|^\$\./, '$$.$&');
}
