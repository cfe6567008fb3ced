import type { ValueCache } from '../cache/value-cache.ts';
import type { Config } from '../config/config.ts';
import type { Collector } from '../model/collector.ts';
import type { Entry, Role } from '../model/record.ts';
import type { Source } from '../source/source.ts';
import type { WorkerPool } from './worker-pool.ts';

/** One collector, and the means to run it over a file. */
export interface TallyPass<State> {
  source: Source;
  config: Config;
  collector: Collector<State, unknown>;
  roles?: readonly Role[];
  skip?: (entry: Entry) => boolean;
  /** Parse every record, as for formats other than JSON Lines. */
  isPlain?: boolean;
  pool?: WorkerPool;
  /** With the key of the collector's job. */
  cached?: { cache: ValueCache; key: string };
  onBytes?(count: number): void;
}
