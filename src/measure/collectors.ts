// Worker threads load this file, so it must not import the code that loads the config or renders outputs.

import type { Config } from '../config/config.ts';
import { hasSplits } from '../config/config.ts';
import type { FigureOptions } from '../figures/collector.ts';
import { type CountedRecords, figureCollector } from '../figures/collector.ts';
import { claimCollector, type LicenseClaim } from '../licenses/claims.ts';
import { foreignHeaders } from '../licenses/source-headers.ts';
import { bySplit, type Collector, combine, mapResult, optional } from '../model/collector.ts';
import { promisesThatAreOn } from '../promises/table.ts';
import type { Finding } from '../report/finding.ts';
import { violationFinding } from '../report/finding.ts';
import type { HeldOut, HeldOutResult } from './held-out.ts';
import { heldOutCollector } from './held-out.ts';
import { identityCollector, subsetCollector } from './subset.ts';

/**
 * A collector to run in the same pass as the figures. With a `spec`, the pass can be split across threads and cached.
 */
export interface ExtraCollector<Result> {
  collector: Collector<unknown, Result>;
  spec?: ExtraSpec;
}

type ExtraSpec =
  { kind: 'none' } | { kind: 'corpus'; heldOut?: HeldOut } | { kind: 'set'; name: string; identities?: Set<string> };

/** Describes a pass's collector as plain data, from which `collectorFromSpec` can rebuild it. */
export interface CollectorSpec {
  isSet: boolean;
  extra: ExtraSpec;
}

export interface PassResult<Extra> {
  counted: CountedRecords;
  splits?: Map<string, CountedRecords>;
  extra: Extra;
}

/** What a build needs from the corpus's records, beyond the figures. */
interface CorpusChecks {
  claims: LicenseClaim[];
  identities?: Set<string>;
  headers: Finding[];
  promises: Finding[];
  heldOut?: HeldOutResult;
}

export const NO_EXTRA: ExtraCollector<undefined> = {
  collector: optional<unknown, undefined>(false),
  spec: { kind: 'none' },
};

/**
 * Makes the collector for a build's checks on the corpus. `marks` identify the records that passed the held-out check
 * earlier. They are used only in `finish`, so the spec leaves them out.
 */
export function corpusChecks(
  config: Config,
  heldOut?: HeldOut,
  marks = new Set<string>(),
): ExtraCollector<CorpusChecks> {
  const { promises } = config;
  const collector = combine({
    claims: claimCollector(config.licenses.texts),
    identities: optional(Object.values(config.sets).some(({ subset }) => subset) && identityCollector),
    headers: foreignHeaders,
    promises: promiseCollector(config),
    heldOut: optional(promises.heldOut !== false && heldOutCollector(promises.heldOut, heldOut, marks)),
  });
  return { collector, spec: { kind: 'corpus', heldOut } };
}

/** Combines the per-record checks of all the enabled promises into one collector. */
function promiseCollector({ promises }: Config): Collector<unknown, Finding[]> {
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
  identities?: Set<string>,
): ExtraCollector<{ claims: LicenseClaim[]; strays?: Finding[] }> {
  const corpusIdentities = config.sets[name]?.subset ? (identities ?? new Set<string>()) : undefined;
  const collector = combine({
    claims: claimCollector(config.licenses.texts),
    strays: optional(corpusIdentities !== undefined && subsetCollector(name, corpusIdentities)),
  });
  return { collector, spec: { kind: 'set', name, identities: corpusIdentities } };
}

/** Makes the collector for one pass: the figures of the corpus and its splits (or of a set), together with `extra`. */
export async function passCollector<Extra>(
  config: Config,
  options: FigureOptions,
  extra: Collector<unknown, Extra>,
): Promise<Collector<unknown, PassResult<Extra>>> {
  const counted = await figureCollector(config, options);
  const countsSplits = !options.isSet && hasSplits(config.corpus);
  return combine({ counted, splits: optional(countsSplits && bySplit(counted)), extra });
}

/** Rebuilds a pass's collector from its spec, in a worker thread or on a Spark executor. */
export function collectorFromSpec(
  { isSet, extra }: CollectorSpec,
  config: Config,
): Promise<Collector<unknown, unknown>> {
  let collector: Collector<unknown, unknown> = NO_EXTRA.collector;
  if (extra.kind === 'corpus') collector = corpusChecks(config, extra.heldOut).collector;
  else if (extra.kind === 'set') collector = setChecks(config, extra.name, extra.identities).collector;
  return passCollector(config, { isSet }, collector);
}
