import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../config/config.ts';
import type { JsonRecords } from '../../config/schema.ts';

/** The settings that decide where the records are in a `.json` file that is one object. */
export type JsonSettings = Partial<Pick<Config, 'jsonRecords' | 'roles' | 'recordFields'>>;

/**
 * Returns the `jsonRecords` setting that applies to one file. An entry for the file's exact path wins over any glob.
 */
export function jsonRecordsFor(file: string, { jsonRecords }: JsonSettings): JsonRecords | undefined {
  if (typeof jsonRecords !== 'object' || Array.isArray(jsonRecords)) return jsonRecords as JsonRecords | undefined;
  const byFile = jsonRecords as Record<string, JsonRecords>;
  if (Object.hasOwn(byFile, file)) return byFile[file];
  return Object.entries(byFile).find(([glob]) => picomatch.isMatch(file, posix.normalize(glob)))?.[1];
}

/**
 * Spells a field's path as a value of `jsonRecords`. A field named like a keyword, such as `one`, gets the prefix `$.`.
 */
export function fieldSetting(path: string[]): string {
  return path.join('.').replace(/^(one|byId|byColumn)$|^\$\./, '$$.$&');
}
