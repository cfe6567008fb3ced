// Worker threads load this file, so no collector may import the code that loads the config or renders outputs.

import type { Config } from '../../../dataset/config/config.ts';
import { type Corpus, type CountResult, countRecords } from '../../../dataset/count/count-records.ts';
import type { Collector } from '../../../dataset/records/collector.ts';

/**
 * The collectors whose passes can be cached, and shared between threads or Spark executors. Each file exports
 * `makeCollector(config, options)`, whose options are plain data.
 */
const COLLECTORS = {
  figures: () => import('./main-pass.ts'),
  comparison: () => import('../overlap/compared-record.ts'),
  example: () => import('./example-collector.ts'),
  digest: () => import('./records-digest.ts'),
};

type CollectorName = keyof typeof COLLECTORS;
type Maker<Name extends CollectorName> = Awaited<ReturnType<(typeof COLLECTORS)[Name]>>['makeCollector'];
type ResultOf<Name extends CollectorName> = ReturnType<Awaited<ReturnType<Maker<Name>>>['finish']>;

interface CollectorSpec<Name extends CollectorName> {
  name: Name;
  options?: Parameters<Maker<Name>>[1];
}

/** Makes a collector. Every thread makes its own with this, so they cannot differ. */
export async function collectorFromSpec<Name extends CollectorName>(
  { name, options = {} }: CollectorSpec<Name>,
  config: Config,
): Promise<Collector<unknown, ResultOf<Name>>> {
  const { makeCollector } = await COLLECTORS[name]();
  return makeCollector(config, options) as Promise<Collector<unknown, ResultOf<Name>>>;
}

export async function countBySpec<Name extends CollectorName>(
  corpus: Corpus,
  spec: CollectorSpec<Name>,
): Promise<CountResult<ResultOf<Name>>> {
  return countRecords(corpus, await collectorFromSpec(spec, corpus.config), spec);
}
