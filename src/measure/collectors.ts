// A worker thread loads this file, so it imports nothing that only reads a config or renders.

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

/** A collector to run beside the figures. With a recipe, its pass can be shared out and cached. */
export interface ExtraCollector<Result> {
  collector: Collector<unknown, Result>;
  spec?: ExtraSpec;
}

type ExtraSpec =
  { kind: 'none' } | { kind: 'corpus'; heldOut?: HeldOut } | { kind: 'set'; name: string; identities?: Set<string> };

/** A pass as plain data. */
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
export interface CorpusChecks {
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

/** `marks` are those of the records that have passed the held-out check. No state depends on them. */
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

/** One collector for all the promises that are on and look at each record. */
function promiseCollector({ promises }: Config): Collector<unknown, Finding[]> {
  const collectors = promisesThatAreOn(promises).flatMap(({ name, checkRecords }) =>
    checkRecords ? [[name, checkRecords(promises[name])] as const] : [],
  );
  return mapResult(combine(Object.fromEntries(collectors)), (violations) =>
    Object.values(violations).flat().map(violationFinding),
  );
}

/** `identities` are the corpus's, which a subset's records must be among. */
export function setChecks(
  config: Config,
  name: string,
  identities?: Set<string>,
): ExtraCollector<{ claims: LicenseClaim[]; strays?: Finding[] }> {
  const within = config.sets[name]?.subset ? (identities ?? new Set<string>()) : undefined;
  const collector = combine({
    claims: claimCollector(config.licenses.texts),
    strays: optional(within !== undefined && subsetCollector(name, within)),
  });
  return { collector, spec: { kind: 'set', name, identities: within } };
}

/** The figures of the corpus and its splits, or of a set, with another collector beside them. */
export async function passCollector<Extra>(
  config: Config,
  options: FigureOptions,
  extra: Collector<unknown, Extra>,
): Promise<Collector<unknown, PassResult<Extra>>> {
  const counted = await figureCollector(config, options);
  const countsSplits = !options.isSet && hasSplits(config.corpus);
  return combine({ counted, splits: optional(countsSplits && bySplit(counted)), extra });
}

/** Makes a pass's collector again, in another thread or on another machine. */
export function collectorFromSpec(
  { isSet, extra }: CollectorSpec,
  config: Config,
): Promise<Collector<unknown, unknown>> {
  const { collector } =
    extra.kind === 'corpus'
      ? corpusChecks(config, extra.heldOut)
      : extra.kind === 'set'
        ? setChecks(config, extra.name, extra.identities)
        : NO_EXTRA;
  return passCollector<unknown>(config, { isSet }, collector);
}
