import type { Config } from '../config/config.ts';
import type { BuildOptions } from '../report/api.ts';
import type { Retries } from './retries.ts';

/** A project's address, and the settings with which this command reads repositories. */
export interface Origin extends Pick<BuildOptions, 'mirror' | 'offline' | 'githubToken'> {
  project: string;
  url?: string;
  config: Config;
  retries: Retries;
}
