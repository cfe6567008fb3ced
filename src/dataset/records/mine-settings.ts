// A mined record carries the settings of the run that selected it, in its `mine_settings` field. The config cannot say
// what they were: it may have changed since, flags override it, and several runs may have made one corpus.

import type { Value } from './record.ts';

/** The settings that apply to every run, and then those that apply only where tests are run. */
export const SHARED_SETTINGS = ['since', 'limit', 'heldOut', 'licenses'] as const;
export const TEST_SETTINGS = ['tests', 'features', 'maxFiles', 'timeout', 'install', 'tickets'] as const;

export type SettingName = (typeof SHARED_SETTINGS)[number] | (typeof TEST_SETTINGS)[number];

const SETTING = /^\w+=[\w.,+: -]+$/;

/** Writes settings as in `since=2024-01-01; limit=none`. */
export function formatSettings(settings: Partial<Record<SettingName, string | number | boolean>>): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}`)
    .join('; ');
}

/** Returns those of the named settings that a field states, each as `NAME=VALUE`. */
export function settingsIn(field: Value | undefined, names: readonly SettingName[]): string[] {
  const stated = typeof field === 'string' ? field.split('; ').filter((each) => SETTING.test(each)) : [];
  return names.flatMap((name) => stated.find((each) => each.startsWith(`${name}=`)) ?? []);
}
