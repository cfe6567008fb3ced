// Worker threads load this file, so it must not import the code that loads the config or renders outputs.

import type { Config } from '../../../dataset/config/config.ts';
import { hasSplits } from '../../../dataset/config/config.ts';
import { promisesThatAreOn } from '../../../dataset/promises/table.ts';
import {
  bySplit,
  type Collector,
  combine,
  mapResult,
  optional,
  readingOnly,
} from '../../../dataset/records/collector.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { violationFinding } from '../../../dataset/report/finding.ts';
import { claimCollector, type LicenseClaim } from '../../licenses/claims.ts';
import { foreignHeaders } from '../../licenses/source-headers.ts';
import type { FigureOptions } from '../collector.ts';
import { type CountedRecords, figureCollector } from '../collector.ts';
import { withFilter } from './filter.ts';
import type { HeldOut, HeldOutResult } from './held-out.ts';
import { heldOutCollector } from './held-out.ts';
import { digestSum } from './records-digest.ts';
import { identityCollector, type SubsetRows, subsetCollector, withSubsetRows } from './subset.ts';

/**
 * A collector to run in the same pass as the figures. With a `spec`, the pass can be split across threads and cached.
 */
export interface ExtraCollector<Result> {
  collector: Collector<unknown, Result>;
  spec?: ExtraSpec;
}

type ExtraSpec =
  | { kind: 'none' }
  | { kind: 'corpus'; heldOut?: HeldOut }
  | { kind: 'set'; name: string; identities?: Set<string>; heldOut?: HeldOut };

/** Describes a pass's collector as plain data, from which `collectorFromSpec` can rebuild it. */
export interface CollectorSpec {
  isSet: boolean;
  extra: ExtraSpec;
  /** If given, the pass counts only the records that these rows of a subset name. */
  subsetRows?: SubsetRows;
  /** If given, the pass counts only the records that match. */
  filter?: RecordFilter;
}

/** The spec of the pass that lists the records to compare with another corpus. */
export interface ComparisonSpec {
  isComparison: true;
  filter?: RecordFilter;
}

/** The spec of the pass that chooses the example record, and counts nothing. */
export const EXAMPLE_SPEC = 'example';

/** The spec of the pass that hashes the records. */
export const DIGEST_SPEC = 'digest';

export interface PassResult<Extra> {
  counted: CountedRecords;
  splits?: Map<string, CountedRecords>;
  extra: Extra;
}

/** What a build needs from the records of the corpus or of a set, beyond the figures. */
export interface RecordChecks {
  claims: LicenseClaim[];
  headers: Finding[];
  promises: Finding[];
  heldOut?: HeldOutResult;
}

/** What the held-out check compares the records with. */
export interface HeldOutInputs {
  /** Undefined if the private file is absent. */
  heldOut?: HeldOut;
  /** The marks of the records that passed earlier. They are used only in `finish`, so a spec leaves them out. */
  marks?: Set<string>;
}

export const NO_EXTRA: ExtraCollector<undefined> = {
  collector: optional<unknown, undefined>(false),
  spec: { kind: 'none' },
};

/** Makes the collector for a build's checks on the corpus. */
export function corpusChecks(
  config: Config,
  inputs: HeldOutInputs = {},
): ExtraCollector<RecordChecks & { identities?: Set<string> }> {
  const collector = combine({
    ...recordChecks(config, inputs),
    identities: optional(Object.values(config.sets).some(({ subset }) => subset) && identityCollector),
  });
  return { collector, spec: { kind: 'corpus', heldOut: inputs.heldOut } };
}

/** Makes the checks that every published record gets, whether it is in the corpus or in a set. */
function recordChecks(
  config: Config,
  { heldOut, marks = new Set() }: HeldOutInputs,
  isSubset = false,
): { [Name in keyof Required<RecordChecks>]: Collector<unknown, RecordChecks[Name]> } {
  const file = config.promises.heldOut;
  return {
    claims: claimCollector(config.licenses.texts),
    headers: foreignHeaders,
    promises: promiseCollector(config),
    heldOut: optional(
      file !== false &&
        readingOnly(
          { roles: ['id', 'project', 'url', 'fingerprint'] },
          heldOutCollector(file, heldOut, marks, isSubset),
        ),
    ),
  };
}

/** Combines the per-record checks of all the enabled promises into one collector. */
export function promiseCollector({ promises }: Config): Collector<unknown, Finding[]> {
  const collectors = promisesThatAreOn(promises).flatMap(({ name, checkRecords }) =>
    checkRecords ? [[name, checkRecords(promises[name])] as const] : [],
  );
  return mapResult(combine(Object.fromEntries(collectors)), (violations) =>
    Object.values(violations).flat().map(violationFinding),
  );
}

/**
 * Makes the collector for a build's checks on one set. If the set is a subset, each of its records must be among
 * `identities`, which come from the corpus.
 */
export function setChecks(
  config: Config,
  name: string,
  identities: Set<string> | undefined,
  inputs: HeldOutInputs,
): ExtraCollector<RecordChecks & { strays?: Finding[] }> {
  const corpusIdentities = config.sets[name]?.subset ? (identities ?? new Set<string>()) : undefined;
  const collector = combine({
    ...recordChecks(config, inputs, corpusIdentities !== undefined),
    strays: optional(corpusIdentities !== undefined && subsetCollector(name, corpusIdentities)),
  });
  return { collector, spec: { kind: 'set', name, identities: corpusIdentities, heldOut: inputs.heldOut } };
}

/** Makes the collector for one pass: the figures of the corpus and its splits (or of a set), together with `extra`. */
export async function passCollector<Extra>(
  config: Config,
  { subsetRows, filter, ...options }: FigureOptions & Pick<CollectorSpec, 'subsetRows' | 'filter'>,
  extra: Collector<unknown, Extra>,
): Promise<Collector<unknown, PassResult<Extra>>> {
  const counted = await figureCollector(config, options);
  const countsSplits = !options.isSet && hasSplits(config.corpus);
  const all = combine({ counted, splits: optional(countsSplits && bySplit(counted)), extra });
  const collector = await withFilter(all, config, { filter, isSet: options.isSet });
  return subsetRows ? withSubsetRows(subsetRows, collector) : collector;
}

/** Rebuilds a pass's collector from its spec, in a worker thread or on a Spark executor. */
export async function collectorFromSpec(
  spec: CollectorSpec | ComparisonSpec | typeof EXAMPLE_SPEC | typeof DIGEST_SPEC,
  config: Config,
): Promise<Collector<unknown, unknown>> {
  if (spec === EXAMPLE_SPEC) return (await import('./example-collector.ts')).exampleCollector;
  if (spec === DIGEST_SPEC) return digestSum;
  if ('isComparison' in spec)
    return withFilter((await import('../overlap/compared-record.ts')).comparedRecords, config, spec);
  const { extra, ...part } = spec;
  let collector: Collector<unknown, unknown> = NO_EXTRA.collector;
  if (extra.kind === 'corpus') collector = corpusChecks(config, extra).collector;
  else if (extra.kind === 'set') collector = setChecks(config, extra.name, extra.identities, extra).collector;
  return passCollector(config, part, collector);
}
