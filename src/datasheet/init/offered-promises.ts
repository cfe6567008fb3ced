// Tries the promises on a corpus for `init`, which switches on those that the corpus already keeps.

import type { Dataset } from '../../dataset/open.ts';
import type { Offer, Violation } from '../../dataset/promises/promise.ts';
import type { NamedPromise, PromiseName } from '../../dataset/promises/table.ts';
import { ALL_PROMISES } from '../../dataset/promises/table.ts';
import type { Collector } from '../../dataset/records/collector.ts';
import { combine } from '../../dataset/records/collector.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { ComputedFigures } from '../figures/compute/compute-figures.ts';
import { outlineOf } from '../figures/compute/count-corpus.ts';
import { uncoveredChangesSince } from '../history/changed-records.ts';
import { openBases } from '../history/history.ts';

/** Whether the corpus keeps each promise. The value is undefined for a promise that does not apply to the corpus. */
export type KeptPromises = Partial<Record<PromiseName, boolean>>;

/** A promise, with one value that `init` may give it. */
export type OfferedPromise = Omit<NamedPromise, 'offer'> & { offer: Offer };

const OFFERED: OfferedPromise[] = ALL_PROMISES.flatMap(({ offer = [], ...promise }) =>
  [offer].flat().map((each) => ({ ...promise, offer: each })),
);

const keyOf = (name: PromiseName, { value }: Offer): string => `${name}: ${value}`;

/** Lists the promises that apply to the corpus, each with the first of its offers that does. */
export function offersFor({ dataset, coverage }: ComputedFigures<unknown>): OfferedPromise[] {
  const outline = outlineOf(dataset, coverage);
  const possible = OFFERED.filter(({ offer, whatIsMissing }) => !whatIsMissing?.(offer.value, outline));
  return possible.filter(({ name }, index) => possible[index - 1]?.name !== name);
}

/** Combines the offered promises' record checks into one collector, whose result is the violations of each offer. */
export function offeredChecks(): Collector<unknown, Record<string, Violation[]>> {
  return combine(
    Object.fromEntries(
      OFFERED.flatMap(({ name, offer, checkRecords }) =>
        checkRecords ? [[keyOf(name, offer), checkRecords(offer.value)] as const] : [],
      ),
    ),
  );
}

export async function keptPromises(
  computed: ComputedFigures<unknown>,
  violations: Record<string, Violation[]>,
): Promise<KeptPromises> {
  const kept: KeptPromises = {};
  const { dataset, duplicates } = computed;
  for (const { name, offer, checkDuplicates } of offersFor(computed)) {
    const found = violations[keyOf(name, offer)];
    if (name === 'appendOnly') kept[name] = await isAppendOnly(dataset);
    else if (checkDuplicates)
      kept[name] = duplicates.count === null ? undefined : checkDuplicates(duplicates).length === 0;
    else kept[name] = found && found.length === 0;
  }
  return kept;
}

/** Whether the last commit and the work tree left every earlier record unchanged. Undefined without usable history. */
async function isAppendOnly(dataset: Dataset): Promise<boolean | undefined> {
  try {
    const bases = await openBases(dataset.root, { ci: {} });
    for (const base of bases ?? []) if ((await uncoveredChangesSince(base, dataset, [])).length > 0) return false;
    return bases && true;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
