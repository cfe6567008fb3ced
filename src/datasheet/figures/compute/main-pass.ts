import { type Config, hasSplits } from '../../../dataset/config/config.ts';
import { bySplit, type Collector, combine, optional } from '../../../dataset/records/collector.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import { type CountedRecords, figureCollector } from '../collector.ts';
import { withFilter } from './filter.ts';
import { type CheckInputs, checksCollector, type RecordChecks } from './record-checks.ts';
import { type SubsetRows, withSubsetRows } from './subset.ts';

export interface PassOptions {
  isSet?: boolean;
  /** If given, the pass also runs a build's checks on each record. */
  checks?: CheckInputs;
  /** If given, the pass counts only the records that these rows of a subset name. */
  subsetRows?: SubsetRows;
  /** If given, the pass counts only the records that match. */
  filter?: RecordFilter;
}

export interface PassResult {
  counted: CountedRecords;
  splits?: Map<string, CountedRecords>;
  checks?: RecordChecks;
}

/** Makes the collector for the main pass over the corpus and its splits, or over a set. */
export async function makeCollector(
  config: Config,
  { isSet = false, checks, subsetRows, filter }: PassOptions,
): Promise<Collector<unknown, PassResult>> {
  const counted = await figureCollector(config, { isSet });
  const all = combine({
    counted,
    splits: optional(!isSet && hasSplits(config.corpus) && bySplit(counted)),
    checks: optional(checks !== undefined && checksCollector(config, checks, isSet)),
  });
  const collector = await withFilter(all, config, { filter, isSet });
  return subsetRows ? withSubsetRows(subsetRows, collector) : collector;
}
