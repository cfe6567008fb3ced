import { appendOnlyPromise } from './append-only.ts';
import { noAuthorMetadataPromise } from './author-metadata.ts';
import { disjointSplitsPromise } from './disjoint-splits.ts';
import { noDoctestsPromise } from './doctests.ts';
import { frozenPromise } from './frozen.ts';
import { heldOutPromise } from './held-out.ts';
import type { PromiseDefinition, SettingTypes } from './promise.ts';
import { uniquePromise } from './unique.ts';

/**
 * The promises, by their keys under `promises` in datasheet.yaml. Their config schema and finding codes derive from
 * this.
 */
const PROMISES = {
  unique: uniquePromise,
  appendOnly: appendOnlyPromise,
  noAuthorMetadata: noAuthorMetadataPromise,
  noDoctests: noDoctestsPromise,
  disjointSplits: disjointSplitsPromise,
  heldOut: heldOutPromise,
  frozen: frozenPromise,
};

export type PromiseName = keyof typeof PROMISES;
export type PromiseSettings = { [Name in PromiseName]: SettingTypes[(typeof PROMISES)[Name]['setting']] };
export type PromiseCode = { [Name in PromiseName]: keyof (typeof PROMISES)[Name]['findings'] }[PromiseName];

/** A promise's definition and its name, typed loosely for code that loops over all the promises. */
export type NamedPromise = PromiseDefinition<keyof SettingTypes, PromiseCode> & { name: PromiseName };

export const ALL_PROMISES = Object.entries(PROMISES).map(([name, promise]) => ({ ...promise, name })) as NamedPromise[];

export function promisesThatAreOn(settings: PromiseSettings): NamedPromise[] {
  return ALL_PROMISES.filter(({ name }) => isOn(settings[name]));
}

/** Whether none of the findings is one of the promise's errors. */
export function isKept(promise: NamedPromise, findings: readonly { code: string }[]): boolean {
  return findings.every(({ code }) => promise.findings[code as PromiseCode]?.severity !== 'error');
}

/** False, an empty list of roles and an empty map of files all switch a promise off. */
export function isOn(setting: SettingTypes[keyof SettingTypes]): boolean {
  return typeof setting === 'object' ? Object.keys(setting).length > 0 : setting !== false;
}
