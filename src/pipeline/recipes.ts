// A worker thread loads this file, so it imports nothing that only reads a config or renders.
import type { Config } from '../config/config.ts';
import { type Counted, figureCollector } from '../figures/figures.ts';
import { type Claim, claimCollector } from '../licenses/claims.ts';
import { foreignHeaders } from '../licenses/source-headers.ts';
import { bySplit, type Collector, combine, optional } from '../model/collector.ts';
import type { Finding } from '../model/finding.ts';
import { authorMetadata } from '../promises/author-metadata.ts';
import { disjointRoles, disjointSplits } from '../promises/disjoint-splits.ts';
import { doctests } from '../promises/doctests.ts';
import { type HeldOut, type HeldOutResult, heldOutCollector } from '../promises/held-out.ts';
import { identityCollector, subsetCollector } from '../promises/subset.ts';

/** A collector to run beside the figures. With a recipe, its pass can be shared out and cached. */
export interface Errand<Result> {
  collector: Collector<unknown, Result>;
  recipe?: ErrandRecipe;
}

type ErrandRecipe =
  { kind: 'none' } | { kind: 'corpus'; heldOut?: HeldOut } | { kind: 'set'; name: string; identities?: Set<string> };

/** A pass as plain data. */
export interface Recipe {
  isSet: boolean;
  errand: ErrandRecipe;
}

export interface PassResult<Extra> {
  counted: Counted;
  splits?: Map<string, Counted>;
  extra: Extra;
}

/** What a build needs from the corpus's records, beyond the figures. A promise that is off found nothing. */
export interface CorpusChecks {
  claims: Claim[];
  identities?: Set<string>;
  headers: Finding[];
  authors?: Finding[];
  doctests?: Finding[];
  splits?: Finding[];
  heldOut?: HeldOutResult;
}

export const NO_ERRAND: Errand<undefined> = {
  collector: optional<unknown, undefined>(false),
  recipe: { kind: 'none' },
};

/** `marks` are those of the records that have passed the held-out check. No state depends on them. */
export function corpusChecks(config: Config, heldOut?: HeldOut, marks = new Set<string>()): Errand<CorpusChecks> {
  const { promises } = config;
  const roles = disjointRoles(config);
  const collector = combine({
    claims: claimCollector(config.licenses.texts),
    identities: optional(Object.values(config.sets).some(({ subset }) => subset) && identityCollector),
    headers: foreignHeaders,
    authors: optional(promises.noAuthorMetadata && authorMetadata),
    doctests: optional(promises.noDoctests && doctests),
    splits: optional(roles.length > 0 && disjointSplits(roles)),
    heldOut: optional(promises.heldOut !== false && heldOutCollector(promises.heldOut, heldOut, marks)),
  });
  return { collector, recipe: { kind: 'corpus', heldOut } };
}

/** `identities` are the corpus's, which a subset's records must be among. */
export function setChecks(
  config: Config,
  name: string,
  identities?: Set<string>,
): Errand<{ claims: Claim[]; strays?: Finding[] }> {
  const within = config.sets[name]?.subset ? (identities ?? new Set<string>()) : undefined;
  const collector = combine({
    claims: claimCollector(config.licenses.texts),
    strays: optional(within !== undefined && subsetCollector(name, within)),
  });
  return { collector, recipe: { kind: 'set', name, identities: within } };
}

/** The figures of the corpus and its splits, or of a set, with another collector beside them. */
export async function passCollector<Extra>(
  config: Config,
  isSet: boolean,
  extra: Collector<unknown, Extra>,
): Promise<Collector<unknown, PassResult<Extra>>> {
  const counted = await figureCollector(config, isSet);
  const hasSplits = !isSet && typeof config.corpus === 'object' && !Array.isArray(config.corpus);
  return combine({ counted, splits: optional(hasSplits && bySplit(counted)), extra });
}

/** Makes a pass's collector again, in another thread or on another machine. */
export function cook({ isSet, errand }: Recipe, config: Config): Promise<Collector<unknown, unknown>> {
  const { collector } =
    errand.kind === 'corpus'
      ? corpusChecks(config, errand.heldOut)
      : errand.kind === 'set'
        ? setChecks(config, errand.name, errand.identities)
        : NO_ERRAND;
  return passCollector<unknown>(config, isSet, collector);
}
