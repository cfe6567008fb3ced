import type { Config } from '../config/config.ts';
import type { Collector } from '../model/collector.ts';
import type { Entry, Role } from '../model/record.ts';
import type { Cache } from '../source/cache.ts';
import type { Source } from '../source/source.ts';
import type { Crew } from './crew.ts';

/** One collector, and the means to run it over a file. */
export interface Pass<State> {
  source: Source;
  config: Config;
  collector: Collector<State, unknown>;
  roles?: readonly Role[];
  without?: (entry: Entry) => boolean;
  /** Parse every record, as for formats other than JSON Lines. */
  isPlain?: boolean;
  crew?: Crew;
  /** With the key of the collector's job. */
  cached?: { cache: Cache; key: string };
  onBytes?(count: number): void;
}
