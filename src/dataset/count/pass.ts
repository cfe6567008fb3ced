import type { Config } from '../config/config.ts';
import type { Source } from '../git/source.ts';
import type { Collector } from '../records/collector.ts';
import type { Role } from '../records/record.ts';
import type { ValueCache } from '../storage/cache/value-cache.ts';
import type { Skip } from './skip.ts';
import type { WorkerPool } from './worker-pool.ts';

/** A collector, together with everything needed to run it over a file. */
export interface CountPass<State> {
  source: Source;
  config: Config;
  collector: Collector<State, unknown>;
  roles?: readonly Role[];
  skip?: Skip;
  /** Whether to bypass the scanner, and parse every record with its format's plain reader. */
  isPlain?: boolean;
  pool?: WorkerPool;
  /** The cache of counts, and the `jobKey` of this collector. Undefined if the pass is not cached. */
  cached?: { cache: ValueCache; key: string };
  onBytes?(count: number): void;
}
