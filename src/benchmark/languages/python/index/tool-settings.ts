import type { Setting } from '../../download/setting.ts';

export interface IndexSetting extends Setting {
  name?: string;
  /** The statuses, other than 404, by which the index says that it lacks a project. */
  ignoredStatuses?: number[];
}

/** The settings that uv and pip both have. */
export interface ToolSettings {
  defaultIndex?: IndexSetting;
  extraIndexes: IndexSetting[];
  /** Where `no-index` is set, if it is. */
  noIndexSource?: string;
  insecureHosts: string[];
  clientCertificate?: Setting;
  timeout?: Setting;
}
